package mcpdb.engine.sqlserver;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of SQL Server. */
record SqlServerPlanner(SqlReader reader) implements SqlPlanner {
  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    Showplan plan = new Showplan(analyze);
    reader.guarded(
        lease,
        List.of(statement),
        List.of(
            Read.whole(
                analyze ? Read.Purpose.ANALYSIS : Read.Purpose.PLAN, statement.text(), plan)));
    if (plan.xml().isEmpty()) {
      throw ToolException.failed(
          "the server sent no plan for "
              + (analyze ? "STATISTICS XML" : "SHOWPLAN_XML")
              + ". A statement that reads no table has none.");
    }
    return SqlServerPlans.read(plan.xml(), shape);
  }
}
