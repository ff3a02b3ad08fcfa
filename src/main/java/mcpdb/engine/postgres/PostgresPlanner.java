package mcpdb.engine.postgres;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of PostgreSQL. */
record PostgresPlanner(SqlReader reader) implements SqlPlanner {
  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    String json =
        reader
            .guarded(
                lease,
                statement,
                "EXPLAIN (FORMAT JSON" + (analyze ? ", ANALYZE" : "") + ") " + statement.text())
            .get(0)
            .first();
    return new Plan(List.of(PostgresPlans.root(json)), shape, List.of());
  }
}
