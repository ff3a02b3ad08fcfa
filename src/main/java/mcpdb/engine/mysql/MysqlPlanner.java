package mcpdb.engine.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of MySQL and MariaDB. */
record MysqlPlanner(SqlReader reader) implements SqlPlanner {
  private static final Pattern STRING_TYPE =
      Pattern.compile("(?:tiny|medium|long)?(?:text|blob)|var(?:char|binary)\\((\\d+)\\)");

  /** An index holds 3,072 bytes, at four for a character. */
  private static final int KEY_CHARACTERS = 760;

  /** What the oldest row format allows for one column. */
  private static final int PREFIX_CHARACTERS = 191;

  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    boolean mariadb = reader.resources(lease) == Flavour.MARIADB.resources();
    String prefix =
        mariadb
            ? (analyze ? "ANALYZE" : "EXPLAIN") + " FORMAT=JSON "
            : "EXPLAIN " + (analyze ? "ANALYZE " : "") + "FORMAT=TREE ";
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
        mariadb ? MariadbPlans.roots(text, shape.limited()) : MysqlPlans.roots(text),
        shape,
        findings);
  }

  @Override
  public String keyLength(Column column, int keys) {
    Matcher type = STRING_TYPE.matcher(column.type());
    int share = KEY_CHARACTERS / keys;
    return type.matches() && (type.group(1) == null || Integer.parseInt(type.group(1)) > share)
        ? "(" + Math.min(share, column.type().startsWith("tiny") ? 63 : PREFIX_CHARACTERS) + ")"
        : "";
  }
}
