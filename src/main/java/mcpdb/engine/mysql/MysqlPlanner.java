package mcpdb.engine.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.IndexWording;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of MySQL and MariaDB. */
final class MysqlPlanner implements SqlPlanner {
  private static final String UNKNOWN_FORMAT = "[1791]";
  private static final String SYNTAX_ERROR = "[1064]";
  private final SqlReader reader;

  /** The servers that give plans as a tree are those that can index an expression. */
  private boolean trees;

  MysqlPlanner(SqlReader reader) {
    this.reader = reader;
  }

  @Override
  public Plan explain(Lease lease, Subject subject, boolean analyze) {
    trees = reader.resources(lease) != Flavour.MARIADB.resources();
    if (!trees) {
      return ask(lease, subject, (analyze ? "ANALYZE" : "EXPLAIN") + " FORMAT=JSON ", analyze);
    }
    try {
      return ask(
          lease, subject, "EXPLAIN " + (analyze ? "ANALYZE " : "") + "FORMAT=TREE ", analyze);
    } catch (ToolException e) {
      if (analyze && e.getMessage().contains(SYNTAX_ERROR)) {
        // If the fault is in the statement, this fails too.
        var unused = explain(lease, subject, false);
        throw ToolException.invalid("analyze needs MySQL 8.0.18 or later. Leave it out.");
      }
      if (!e.getMessage().contains(UNKNOWN_FORMAT)) {
        throw e;
      }
      trees = false;
      return ask(lease, subject, "EXPLAIN FORMAT=JSON ", false);
    }
  }

  private Plan ask(Lease lease, Subject subject, String prefix, boolean analyze) {
    SqlStatement statement = subject.statement();
    QueryShape shape = subject.shape();
    List<Row> plan = new ArrayList<>();
    List<Row> before = new ArrayList<>();
    List<Row> after = new ArrayList<>();
    Read explain = Read.collecting(Read.Purpose.PLAN, prefix + statement.text(), plan);
    // Only the session's counters tell that a sort or grouping went to disk.
    String counters = reader.resources(lease).get("spills");
    reader.guarded(
        lease,
        List.of(statement),
        analyze
            ? List.of(
                Read.collecting(Read.Purpose.CATALOG, counters, before),
                explain,
                Read.collecting(Read.Purpose.CATALOG, counters, after))
            : List.of(explain));
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < after.size(); i++) {
      if (after.get(i).count("value") > before.get(i).count("value")) {
        findings.add(
            after.get(i).first().startsWith("Sort")
                ? Finding.warning(
                    "a sort spills to disk",
                    "Sort fewer and narrower rows, read them in order from an index, or raise sort_buffer_size.")
                : Finding.warning(
                    "a temporary table spills to disk",
                    "Group fewer and narrower rows, read them in order from an index, or raise tmp_table_size."));
      }
    }
    String text = plan.get(0).first();
    return new Plan(
        trees ? MysqlPlans.roots(text) : MariadbPlans.roots(text, shape.limited()),
        shape,
        findings);
  }

  @Override
  public Optional<String> createIndex(IndexWording index) {
    return MysqlIndexes.create(index, trees);
  }

  @Override
  public boolean givesOrder(NewIndex index) {
    return MysqlIndexes.holdsWholeValues(index);
  }
}
