package mcpdb.engine.sqlserver;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.IndexWording;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of SQL Server. */
record SqlServerPlanner(SqlReader reader) implements SqlPlanner {
  @Override
  public Plan explain(Lease lease, Subject subject, boolean analyze) {
    SqlStatement statement = subject.statement();
    QueryShape shape = subject.shape();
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

  @Override
  public Optional<String> createIndex(IndexWording wording) {
    NewIndex index = wording.index();
    boolean fits =
        index.keys().stream().noneMatch(key -> index.type(key).matches(".*\\(max\\)|n?text|image"));
    return wording.isPlain() && fits
        ? Optional.of(online(wording.create(wording::key)))
        : Optional.empty();
  }

  /**
   * Only the Enterprise and Azure editions build an index online, and the others refuse a batch
   * that asks for it.
   */
  static String online(String create) {
    return "Without blocking writes, where the edition allows that:\nIF CAST(SERVERPROPERTY('EngineEdition') AS int) IN (3, 5, 8) EXEC(N'"
        + create.replace("'", "''")
        + " WITH (ONLINE = ON)') ELSE\n"
        + create
        + ";";
  }
}
