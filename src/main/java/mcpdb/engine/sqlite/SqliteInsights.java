package mcpdb.engine.sqlite;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** SQLite's plans and health. It has no server, so most topics do not exist. */
record SqliteInsights(SqlReader reader, ConnectionTarget target) implements SqlInsights {

  /** Sizing each table reads the whole file. */
  private static final long MOST_BYTES_SIZED = 500L << 20;

  @Override
  public Catalog complete(Lease lease, CatalogRequest request, Catalog raw) {
    return SqliteCatalog.complete(reader, lease, request, raw);
  }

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

  @Override
  public List<Check> checks() {
    return List.of(
        Check.absent(Topic.ACTIVITY, "SQLite has no server, and so no sessions to list"),
        Check.absent(Topic.SLOW_QUERIES, "SQLite keeps no record of statements; use explain_query"),
        Check.absent(Topic.INDEXES, "SQLite does not count the use of indexes"));
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    try {
      reader.rows(lease, "PRAGMA schema_version");
      return Observed.only(
          Finding.absent("SQLite has no list of locks; nothing blocks reads right now"));
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.TIMED_OUT) {
        throw e;
      }
      return Observed.only(
          Finding.critical(
              "another process holds the file's write lock, which blocks reads",
              "Find it with lsof or fuser. With journal_mode=WAL, writers do not block readers."));
    }
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    Row file = reader.resource(lease, "pages").get(0);
    double bytes = file.figure("bytes");
    double free = file.figure("free_bytes");
    String text =
        "the file holds "
            + Texts.bytes(bytes)
            + ", of which "
            + Texts.bytes(free)
            + " are free pages";
    Observed<StoredObject> whole =
        Observed.only(
            free > bytes / 4 && free > 10 << 20
                ? Finding.warning(text, "VACUUM;")
                : Finding.info(text));
    return whole.and(
        bytes > MOST_BYTES_SIZED
            ? Observed.only(
                Finding.info("sizing each table would read the whole file; query dbstat for that"))
            : HealthRows.objects(reader.resource(lease, "largest")));
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX " + SqliteSyntax.SYNTAX.quote(index) + ";";
  }

  @Override
  public Account account(Lease lease) {
    return new Account(
        "",
        "",
        false,
        List.of(),
        "",
        target.equals(SqliteEngine.SAMPLE)
            ? ""
            : "SQLite has no accounts; the file is opened read-only.");
  }
}
