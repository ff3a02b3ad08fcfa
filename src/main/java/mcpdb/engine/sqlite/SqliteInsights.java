package mcpdb.engine.sqlite;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.engine.jdbc.HealthRows;
import mcpdb.engine.jdbc.JdbcInsights;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.Row;
import mcpdb.validation.sql.SqlStatement;

/** SQLite's plans and health. It has no server, so most topics do not exist. */
final class SqliteInsights implements JdbcInsights {
  private static final Pattern ACCESS =
      Pattern.compile(
          "(SCAN|SEARCH) (.+?)(?: USING (?:(?:COVERING )?INDEX (\\S+))?(.*)| VIRTUAL .*| LEFT-JOIN)?");

  /** Sizing each table reads the whole file. */
  private static final long MOST_BYTES_SIZED = 500L << 20;

  private final JdbcReader reader;
  private final ConnectionTarget target;

  SqliteInsights(JdbcReader reader, ConnectionTarget target) {
    this.reader = reader;
    this.target = target;
  }

  @Override
  public Catalog complete(Lease lease, CatalogRequest request, Catalog raw) {
    return SqliteCatalog.complete(reader, lease, request, raw);
  }

  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    List<PlanNode> roots =
        steps(reader.guarded(lease, statement, "EXPLAIN QUERY PLAN " + statement.text()), 0);
    if (!analyze) {
      return new Plan(roots, shape, List.of());
    }
    long start = System.nanoTime();
    long rows = reader.drain(lease, statement);
    return new Plan(
        roots,
        shape,
        List.of(
            Finding.info(
                "it gave "
                    + Texts.count(rows, "row")
                    + " in "
                    + Texts.duration((System.nanoTime() - start) / 1e9)
                    + "; SQLite has no figures for single steps")));
  }

  private static List<PlanNode> steps(List<Row> rows, long parent) {
    List<PlanNode> steps = new ArrayList<>();
    for (Row row : rows) {
      if (row.count("parent") == parent) {
        boolean inLoop = steps.stream().anyMatch(step -> !step.relation().isEmpty());
        steps.add(step(row.text("detail"), inLoop, steps(rows, row.count("id"))));
      }
    }
    return steps;
  }

  private static PlanNode step(String text, boolean inLoop, List<PlanNode> children) {
    Matcher access = ACCESS.matcher(text);
    if (!access.matches() || text.equals("SCAN CONSTANT ROW")) {
      return new PlanNode(
          text,
          "",
          "",
          "",
          -1,
          -1,
          -1,
          -1,
          text.contains("ORDER BY") ? Set.of(PlanNode.Trait.SORT) : Set.of(),
          children);
    }
    boolean scan = access.group(1).equals("SCAN") && !text.contains(" VIRTUAL ");
    Set<PlanNode.Trait> traits =
        scan && inLoop
            ? Set.of(PlanNode.Trait.FULL_SCAN, PlanNode.Trait.CROSS_JOIN)
            : scan || text.contains("AUTOMATIC") ? Set.of(PlanNode.Trait.FULL_SCAN) : Set.of();
    return new PlanNode(
        access.group(1),
        access.group(2),
        requireNonNullElse(access.group(3), ""),
        requireNonNullElse(access.group(4), "").strip(),
        -1,
        -1,
        -1,
        -1,
        traits,
        children);
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    return Observed.only(Finding.absent("SQLite has no server, and so no sessions to list"));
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
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return Observed.only(Finding.absent("SQLite keeps no record of statements; use explain_query"));
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    return Observed.only(Finding.absent("SQLite does not count the use of indexes"));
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
  public Observed<Void> replication(Lease lease) {
    return Observed.of(List.of());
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
