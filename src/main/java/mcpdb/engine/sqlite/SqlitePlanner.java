package mcpdb.engine.sqlite;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.IndexWording;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of SQLite. */
record SqlitePlanner(SqlReader reader) implements SqlPlanner {
  @Override
  public Plan explain(Lease lease, Subject subject, boolean analyze) {
    SqlStatement statement = subject.statement();
    QueryShape shape = subject.shape();
    List<PlanNode> roots =
        SqlitePlans.roots(
            reader.guarded(lease, statement, "EXPLAIN QUERY PLAN " + statement.text()).stream()
                .map(
                    row ->
                        new SqlitePlans.Step(
                            row.count("id"), row.count("parent"), row.text("detail")))
                .toList());
    Plan.Estimates estimates = estimates(lease, shape);
    if (!analyze) {
      return new Plan(roots, shape, List.of()).with(estimates);
    }
    long start = System.nanoTime();
    long rows = reader.drain(lease, statement);
    String took =
        Texts.count(rows, "row") + " in " + Texts.duration((System.nanoTime() - start) / 1e9);
    Finding whole = Finding.info("it gave " + took + "; SQLite has no figures for single steps");
    return new Plan(roots, shape, List.of(whole)).with(estimates);
  }

  private Plan.Estimates estimates(Lease lease, QueryShape shape) {
    Map<TableName, Map<String, Double>> distinct = new HashMap<>();
    if (!reader.rows(lease, "SELECT 1 FROM sqlite_master WHERE name = 'sqlite_stat1'").isEmpty()) {
      for (Row row : reader.resource(lease, "distinct")) {
        shape.tables().values().stream()
            .filter(table -> table.name().equalsIgnoreCase(row.text("table_name")))
            .forEach(
                table ->
                    distinct
                        .computeIfAbsent(table, name -> new HashMap<>())
                        .put(row.text("name"), row.figure("figure")));
      }
    }
    return new Plan.Estimates(-1, distinct);
  }

  /** LIKE ignores letter case, and so uses only an index that does. */
  @Override
  public Optional<String> createIndex(IndexWording wording) {
    NewIndex index = wording.index();
    boolean possible =
        index.table().kind().equals("table")
            && (index.lookup() == NewIndex.Lookup.ORDER
                || (index.lookup() == NewIndex.Lookup.PREFIX && !index.hasExpression()));
    return possible
        ? Optional.of(
            wording.create(
                    key ->
                        wording.key(key)
                            + (key.lookup() == NewIndex.Lookup.PREFIX ? " COLLATE NOCASE" : ""))
                + ";")
        : Optional.empty();
  }
}
