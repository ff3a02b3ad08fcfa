package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.health.Observed;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.JoinEvidence;
import mcpdb.driver.Planner;
import mcpdb.driver.SqlDriver;
import mcpdb.validation.mask.SqlMasker;
import mcpdb.validation.sql.QueryShapes;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlStatement;

/** The driver of every SQL engine. */
public final class SqlEngineDriver implements SqlDriver {

  private final SqlDialect dialect;
  private final ReadOnlyQueryValidator validator;
  private final SqlReader reader;
  private final SqlInsights insights;

  public SqlEngineDriver(DriverSettings settings, SqlReader reader, SqlInsights insights) {
    this.dialect = reader.dialect();
    this.validator = new ReadOnlyQueryValidator(dialect.syntax(), settings.allowedFunctions());
    this.reader = reader;
    this.insights = insights;
  }

  @Override
  public void query(Lease lease, String sql, Supplier<RowSink> sinks) {
    execute(lease, validator.validate(sql), sinks);
  }

  /** Everything after layer one. */
  void execute(Lease lease, List<SqlStatement> statements, Supplier<RowSink> sinks) {
    List<RowSink> into = statements.stream().map(statement -> sinks.get()).toList();
    withOwnLimit(
        lease,
        statements.get(0),
        limited -> {
          if (!reader.tryUnmasked(limited, statements, reads(statements, into))) {
            List<SqlStatement> masked = new ArrayList<>();
            for (int i = 0; i < statements.size(); i++) {
              SqlMasker.Masked each = reader.mask(limited, statements.get(i), false);
              into.get(i).masked(each.columns());
              masked.add(each.statement());
            }
            try {
              reader.guarded(limited, masked, reads(masked, into));
            } catch (ToolException e) {
              throw e.kind() == ErrorKind.QUERY_FAILED && !masked.equals(statements)
                  ? e.withHint(
                      "A table with masked columns is read through a subquery, which has no key, row type or hidden columns. Name each column that you need, also in GROUP BY.")
                  : e;
            }
          }
          for (int i = 0; i < statements.size(); i++) {
            reader.reach(limited, statements.get(i)).notes().forEach(into.get(i)::note);
          }
          return into;
        });
  }

  private List<Read> reads(List<SqlStatement> statements, List<RowSink> sinks) {
    return IntStream.range(0, statements.size())
        .mapToObj(
            i -> {
              RowSink sink = sinks.get(i);
              int rows = sink.rowsToFetch();
              String sql =
                  rows == 0 ? statements.get(i).text() : dialect.withLimit(statements.get(i), rows);
              return new Read(Read.Purpose.ROWS, sql, List.of(), rows, sink::take, sink::note);
            })
        .toList();
  }

  /** Runs work under the lower time limit that a statement asks for, if it does. */
  static <T> T withOwnLimit(Lease lease, SqlStatement statement, Function<Lease, T> work) {
    OptionalLong own = statement.preamble().timeLimitMillis();
    Limits limits = lease.limits();
    if (own.isEmpty()) {
      return work.apply(lease);
    }
    if (own.getAsLong() > limits.queryTimeoutMillis()) {
      throw ToolException.refused(
          "a time limit of "
              + own.getAsLong()
              + " ms would lift that of "
              + limits.queryTimeoutMillis()
              + " ms ("
              + limits.timeoutSetting()
              + "). Lower it, or leave it out.");
    }
    return lease
        .call()
        .lease(
            limits.withQueryTimeout((int) own.getAsLong(), "the query's own"),
            lease.purpose(),
            work);
  }

  @Override
  public void sample(Lease lease, Table table, boolean spread, RowSink sink) {
    new SqlSampler(
            reader,
            lease,
            table,
            sink,
            (statement, into) -> execute(lease, List.of(statement), () -> into))
        .sample(spread);
  }

  @Override
  public Set<TableName> namesIn(String sql) {
    return QueryShapes.names(dialect.syntax().tokens(sql));
  }

  @Override
  public Planner planner(Lease lease, Tables tables) {
    return new SqlPlanning(lease, reader, validator, insights.planner().get(), tables);
  }

  @Override
  public Optional<String> createIndex(Table table, List<Index.Key> keys) {
    return insights
        .planner()
        .get()
        .createIndex(new IndexWording(NewIndex.of(table, keys), dialect.syntax()));
  }

  @Override
  public String version(Lease lease) {
    return reader.resource(lease, "version").get(0).first();
  }

  @Override
  public List<Database> databases(Lease lease) {
    return reader.resource(lease, "databases").stream()
        .map(row -> new Database(row.text("name"), row.flag("is_system"), row.text("detail")))
        .toList();
  }

  @Override
  public Catalog catalog(Lease lease, CatalogRequest request) {
    Catalog raw = SqlCatalog.read(reader, lease, request);
    reader.learn(raw);
    return insights.completion().complete(lease, request, raw);
  }

  @Override
  public void readAll(Lease lease, Collection<? extends Deferred<?>> reads) {
    reader.share(lease, reads);
    Deferred.makeAll(lease, reads);
  }

  @Override
  public Diagnostics diagnostics() {
    return insights.health().get();
  }

  @Override
  public Account account(Lease lease) {
    List<String> cautions = new ArrayList<>(reader.cautions(lease));
    cautions.addAll(
        warnOf(
            lease,
            "filtered_tables",
            "row security",
            "row security filters these tables for this account, so their rows may be missing (to read others, add a profile for an account that sees them)"));
    cautions.addAll(
        warnOf(
            lease,
            "unreadable_tables",
            "the right to read tables",
            "this account may not read these tables"));
    return insights.accounts().account(lease).with(cautions);
  }

  /** The lines on the tables that a resource lists, if the engine has that resource. */
  private List<String> warnOf(Lease lease, String resource, String subject, String warning) {
    Observed<Row> tables =
        reader
            .resources(lease)
            .find(resource)
            .map(sql -> Observed.attempt(subject, "", () -> Observed.of(reader.rows(lease, sql))))
            .orElse(Observed.of(List.of()));
    List<String> lines = new ArrayList<>();
    tables.findings().forEach(finding -> lines.add("not checked: " + finding.text()));
    if (!tables.items().isEmpty()) {
      lines.add(
          "WARNING: "
              + warning
              + ": "
              + Texts.some(tables.items().stream().map(Row::first).toList(), 50));
    }
    return lines;
  }

  @Override
  public String quote(String identifier) {
    return dialect.syntax().quote(identifier);
  }

  /** A session's first look at each catalog table takes ten times as long as later ones. */
  @Override
  public void warmUp(Lease lease) {
    String absent = "mcp_db_server_warm_up";
    reader.reach(lease, validator.validate("select 1 from " + absent).get(0));
    SqlCatalog.read(
        reader,
        lease,
        CatalogRequest.named(List.of(TableName.of(absent)), CatalogRequest.EVERYTHING));
    if (dialect.sendsSingly()) {
      Deferred.inEveryLane(lease, this::version);
    }
  }

  @Override
  public void close() {
    reader.close();
  }

  @Override
  public JoinEvidence joinEvidence() {
    return new JoinUses(reader);
  }
}
