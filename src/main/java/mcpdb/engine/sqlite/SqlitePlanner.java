package mcpdb.engine.sqlite;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of SQLite. */
record SqlitePlanner(SqlReader reader) implements SqlPlanner {
  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    List<PlanNode> roots =
        SqlitePlans.roots(
            reader.guarded(lease, statement, "EXPLAIN QUERY PLAN " + statement.text()).stream()
                .map(
                    row ->
                        new SqlitePlans.Step(
                            row.count("id"), row.count("parent"), row.text("detail")))
                .toList());
    if (!analyze) {
      return new Plan(roots, shape, List.of());
    }
    long start = System.nanoTime();
    long rows = reader.drain(lease, statement);
    String took =
        Texts.count(rows, "row") + " in " + Texts.duration((System.nanoTime() - start) / 1e9);
    Finding whole = Finding.info("it gave " + took + "; SQLite has no figures for single steps");
    return new Plan(roots, shape, List.of(whole));
  }
}
