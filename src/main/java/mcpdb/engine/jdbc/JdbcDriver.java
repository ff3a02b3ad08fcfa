package mcpdb.engine.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.Catalog;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Database;
import mcpdb.domain.Index;
import mcpdb.domain.Plan;
import mcpdb.domain.RowSink;
import mcpdb.domain.Table;
import mcpdb.domain.TableName;
import mcpdb.domain.ToolException;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.SqlDriver;
import mcpdb.validation.sql.QueryShapes;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlStatement;
import org.jspecify.annotations.Nullable;

/** The driver of every SQL engine. */
public final class JdbcDriver implements SqlDriver {
  /** Enough for the JIT to compile what they run. */
  private static final int WARM_UP_ROUNDS = 250;

  private final JdbcDialect dialect;
  private final ReadOnlyQueryValidator validator;
  private final JdbcReader reader;
  private final JdbcInsights insights;

  public JdbcDriver(
      ConnectionTarget target,
      DriverSettings settings,
      JdbcDialect dialect,
      Function<JdbcReader, JdbcInsights> insights) {
    this.dialect = dialect;
    this.validator = new ReadOnlyQueryValidator(dialect.syntax(), settings.allowedFunctions());
    this.reader = new JdbcReader(target, dialect);
    this.insights = insights.apply(reader);
  }

  @Override
  public void query(Call call, String sql, Supplier<RowSink> sinks) {
    execute(call, validator.validate(sql), sinks);
  }

  /** Everything after layer one. */
  void execute(Call call, List<SqlStatement> statements, Supplier<RowSink> sinks) {
    List<Read> reads = new ArrayList<>();
    for (SqlStatement statement : statements) {
      RowSink sink = sinks.get();
      reads.add(into(sink, dialect.withLimit(statement, sink.maxRows() + 1), call));
    }
    reader.guarded(call, statements, reads);
  }

  @Override
  public void sample(Call call, Table table, boolean spread, RowSink sink) {
    String sql = dialect.sample(table, sink.maxRows() + 1, spread);
    boolean unspread = spread && sql.equals(dialect.sample(table, sink.maxRows() + 1, false));
    Read.Handler handler =
        rows -> {
          boolean whole = copy(rows, sink, call);
          if (!whole && unspread) {
            sink.note("the sample is the first rows as stored, so later values may differ");
          }
          return whole;
        };
    reader.run(call, List.of(new Read(sql, List.of(), sink.maxRows() + 1, handler, sink::note)));
  }

  private Read into(RowSink sink, String sql, Call call) {
    return new Read(sql, List.of(), sink.maxRows() + 1, rows -> copy(rows, sink, call), sink::note);
  }

  private boolean copy(ResultSet rows, RowSink sink, Call call) throws SQLException {
    ResultSetMetaData header = rows.getMetaData();
    CellReader[] readers = new CellReader[header.getColumnCount()];
    List<String> names = new ArrayList<>(readers.length);
    for (int i = 0; i < readers.length; i++) {
      names.add(header.getColumnLabel(i + 1));
      readers[i] = dialect.cellReader(rows, i + 1);
    }
    sink.columns(names);
    while (rows.next()) {
      call.checkActive();
      @Nullable String[] cells = new String[readers.length];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = readers[i].read(rows, i + 1);
      }
      if (!sink.row(cells)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Set<TableName> namesIn(String sql) {
    return QueryShapes.names(dialect.syntax().tokens(sql));
  }

  @Override
  public Plan explain(Call call, String query, String table, boolean analyze) {
    List<SqlStatement> statements = validator.validate(query);
    SqlStatement statement = statements.get(0);
    if (statements.size() > 1
        || !statement.tokens().get(0).isAny(Set.of("select", "with", "values", "table", "("))) {
      throw ToolException.invalid("explain_query takes one SELECT, without EXPLAIN in front.");
    }
    return insights.explain(call, statement, QueryShapes.of(statement), analyze);
  }

  @Override
  public Optional<String> createIndex(Table described, List<Index.Key> keys) {
    TableName table = described.name();
    String name = table.name() + "_" + keys.stream().map(Index.Key::column).collect(joining("_"));
    return insights.createIndex(
        quote(name.substring(0, Math.min(name.length(), 56)).toLowerCase(Locale.ROOT) + "_idx"),
        table.render(this::quote),
        keys.stream()
            .map(
                key ->
                    quote(key.column())
                        + described
                            .column(key.column())
                            .map(column -> insights.keyLength(column, keys.size()))
                            .orElse("")
                        + (key.descending() ? " DESC" : ""))
            .collect(joining(", ")));
  }

  @Override
  public String version(Call call) {
    return reader.resource(call, "version").get(0).first();
  }

  @Override
  public List<Database> databases(Call call) {
    return reader.resource(call, "databases").stream()
        .map(row -> new Database(row.text("name"), row.flag("is_system"), row.text("detail")))
        .toList();
  }

  @Override
  public Catalog catalog(Call call, CatalogRequest request) {
    return insights.complete(call, request, JdbcCatalog.read(reader, call, request));
  }

  @Override
  public Diagnostics diagnostics() {
    return insights;
  }

  @Override
  public Account account(Call call) {
    return insights.account(call);
  }

  @Override
  public String quote(String identifier) {
    return dialect.syntax().quote(identifier);
  }

  @Override
  public void warmUp(Call call) {
    for (int i = 0; i < WARM_UP_ROUNDS; i++) {
      reader.connect(call);
      // A new alias makes a new shape, which takes the statement through the parser.
      validator.validate(
          "select a.b, sum(c) as x"
              + (i / 4)
              + " from t a join u on u.id = a.id where c in (1, 2) and d like 'x' and e between 1 and 2 group by 1 order by 2 desc limit 5");
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
