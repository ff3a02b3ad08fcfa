package mcpdb.engine.sql;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.RankColumns;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ForwardingSink;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.Token;
import org.jspecify.annotations.Nullable;

/** Draws a table's sample. It names each column, so that rights on single columns are enough. */
final class SqlSampler {
  /** Each costs the engine a sort, and MySQL allows 127. */
  private static final int MOST_RANKED = 60;

  /** Integers sort the same everywhere, and the order of the others tells a reader nothing. */
  private static final Pattern NOT_RANKED =
      Pattern.compile(
          "(?i)(nullable\\()?(u|tiny|small|medium|big)?int(eger|\\d*)\\b(?!\\[).*|jsonb?|(\\w+\\.)?(vector|halfvec|sparsevec)\\b.*");

  private final SqlReader reader;
  private final Lease lease;
  private final Table table;
  private final RowSink sink;
  private final Consumer<SqlStatement> execute;
  private int taken;

  /**
   * {@code execute} runs a statement as a user's is run, with its masks and the checks on what it
   * reaches.
   */
  SqlSampler(
      SqlReader reader,
      Lease lease,
      Table table,
      RowSink into,
      BiConsumer<SqlStatement, RowSink> execute) {
    this.reader = reader;
    this.lease = lease;
    this.table = table;
    this.sink = into;
    RowSink counting =
        new ForwardingSink(into) {
          @Override
          public void columns(List<ResultColumn> columns) {
            taken = 0;
            super.columns(columns);
          }

          @Override
          public boolean row(@Nullable String[] cells) {
            taken++;
            return super.row(cells);
          }
        };
    this.execute = statement -> execute.accept(statement, counting);
  }

  /** With {@code spread}, the rows also carry {@link RankColumns}. */
  void sample(boolean spread) {
    List<Column> wanted =
        table.columns().stream()
            .filter(
                column -> !column.is(Column.Trait.OMITTED) && !column.is(Column.Trait.UNREADABLE))
            .toList();
    // A name whose bytes were not UTF-8 cannot be sent back, so only * reaches it.
    List<Column> columns =
        wanted.stream().anyMatch(column -> column.name().contains("\uFFFD")) ? List.of() : wanted;
    // Spreading may filter on the key.
    boolean keyUsable =
        table.indexes().stream()
            .filter(index -> index.kind() == Index.Kind.PRIMARY)
            .flatMap(index -> index.columns().stream())
            .noneMatch(column -> lease.masks().masks(table.name(), column));
    boolean across = spread && keyUsable && !rows("*", true).equals(rows("*", false));
    draw(columns, spread, across);
    if (across && (sink.isCut() || taken >= sink.maxRows() / 10)) {
      sink.more();
      return;
    }
    if (across) {
      // The estimate that sized the sample was stale.
      draw(columns, spread, false);
    }
    if (spread && sink.isCut()) {
      sink.note("the sample is the first rows as stored, so later values may differ");
    }
  }

  /** What the engine cannot rank or convert is read as it is. */
  private void draw(List<Column> columns, boolean ranked, boolean across) {
    SqlStatement plain =
        statement(rows(columns.isEmpty() ? "*" : list(columns, this::name), across), List.of());
    Set<String> masked =
        lease.masks().hasRules() ? reader.mask(lease, plain, false).columns() : Set.of();
    List<Column> open =
        columns.stream()
            .filter(
                column ->
                    masked.stream()
                        .noneMatch(
                            name ->
                                name.toLowerCase(Locale.ROOT)
                                    .endsWith("." + column.name().toLowerCase(Locale.ROOT))))
            .toList();
    Map<Column, String> legible = new HashMap<>();
    open.forEach(
        column ->
            dialect().legible(column).ifPresent(expression -> legible.put(column, expression)));
    List<Column> ordered =
        open.stream()
            .filter(
                column ->
                    ranked
                        && !legible.containsKey(column)
                        && !column.is(Column.Trait.UNORDERED)
                        && (dialect().ranks() || dialect().place(column).isPresent())
                        && !NOT_RANKED.matcher(column.type()).matches())
            .limit(MOST_RANKED)
            .toList();
    if (!legible.isEmpty() || !ordered.isEmpty()) {
      String list =
          list(
              columns,
              column ->
                  legible.containsKey(column)
                      ? legible.get(column) + " AS " + name(column)
                      : name(column));
      try {
        execute.accept(
            statement(
                ordered.isEmpty() ? rows(list, across) : ranked(columns, ordered, list, across),
                legible.values()));
        if (!legible.isEmpty()) {
          sink.note(
              "converted for reading: "
                  + Texts.some(
                      columns.stream().filter(legible::containsKey).map(Column::name).toList(),
                      10));
        }
        return;
      } catch (ToolException e) {
        lease.checkActive();
        if (e.kind() != ErrorKind.QUERY_FAILED && e.kind() != ErrorKind.REFUSED) {
          throw e;
        }
      }
    }
    execute.accept(plain);
  }

  /**
   * The rows keep the order in which they were drawn, since the reader may stop before the last.
   */
  private String ranked(List<Column> columns, List<Column> ordered, String list, boolean across) {
    if (!dialect().ranks()) {
      return rows(
          list
              + ", "
              + list(
                  ordered,
                  column ->
                      dialect().place(column).orElseThrow()
                          + " AS "
                          + quote(RankColumns.of(columns.indexOf(column)))),
          across);
    }
    StringBuilder keys = new StringBuilder();
    StringBuilder keyNames = new StringBuilder();
    StringBuilder ranks = new StringBuilder();
    for (Column column : ordered) {
      int index = columns.indexOf(column);
      Optional<String> own = dialect().sortKey(column);
      String key = own.isPresent() ? quote("key#" + index) : name(column);
      own.ifPresent(
          expression -> {
            keys.append(", ").append(expression).append(" AS ").append(key);
            keyNames.append(", ").append(key);
          });
      ranks
          .append(", DENSE_RANK() OVER (ORDER BY ")
          .append(key)
          .append(") AS ")
          .append(quote(RankColumns.of(index)));
    }
    String names = list(columns, this::name);
    String place = quote("row#");
    return "SELECT "
        + names
        + ranks
        + " FROM (SELECT "
        + names
        + keyNames
        + ", ROW_NUMBER() OVER (ORDER BY (SELECT 0)) AS "
        + place
        + " FROM ("
        + rows(list + keys, across)
        + ") AS drawn) AS numbered ORDER BY "
        + place;
  }

  private String rows(String list, boolean across) {
    return dialect().sample(table, list, sink.rowsToFetch(), across);
  }

  /** A function that converts a column is checked like one that a user calls. */
  private SqlStatement statement(String sql, Collection<String> conversions) {
    Set<Mention> mentions =
        new LinkedHashSet<>(
            Set.of(Mention.of(Mention.Kind.TABLE, table.name().schema(), table.name().name())));
    for (String conversion : conversions) {
      List<Token> tokens = dialect().syntax().tokens(conversion);
      boolean qualified = tokens.get(1).is(".");
      if (!dialect().syntax().isReserved(tokens.get(0))) {
        mentions.add(
            Mention.of(
                Mention.Kind.CALL,
                qualified ? tokens.get(0).text() : "",
                tokens.get(qualified ? 2 : 0).text()));
      }
    }
    return new SqlStatement(sql, dialect().syntax().tokens(sql), mentions, false, Preamble.NONE);
  }

  private static String list(List<Column> columns, Function<Column, String> item) {
    return columns.stream().map(item).collect(Collectors.joining(", "));
  }

  private String name(Column column) {
    return quote(column.name());
  }

  private String quote(String name) {
    return dialect().syntax().quote(name);
  }

  private SqlDialect dialect() {
    return reader.dialect();
  }
}
