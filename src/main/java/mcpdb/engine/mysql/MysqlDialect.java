package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.RankColumns;
import mcpdb.domain.catalog.Table;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.mask.Protections;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/** The SQL of MySQL and MariaDB. */
final class MysqlDialect implements SqlDialect {
  private static final int SLICES = 20;
  private static final Pattern INTEGER = Pattern.compile("(tiny|small|medium|big)?int");

  private final MysqlConnector connector;
  private final Definitions definitions;

  MysqlDialect(MysqlConnector connector) {
    this.connector = connector;
    this.definitions = new MysqlDefinitions(connector);
  }

  @Override
  public SqlSyntax syntax() {
    return MysqlSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return flavour().resources();
  }

  @Override
  public Protections protections() {
    return Protections.of(
            """
 mysql.user.authentication_string mysql.user.password mysql.user.user_attributes mysql.global_priv.priv mysql.password_history.password
 mysql.slave_master_info.user_password mysql.servers.password mysql.servers.options""",
            """
 information_schema.column_statistics.histogram mysql.column_stats.m??_value mysql.column_stats.histogram information_schema.processlist.info*
 information_schema.innodb_trx.trx_query information_schema.innodb_locks.lock_data information_schema.innodb_ft_*.word information_schema.optimizer_trace.*
 performance_schema.processlist.info performance_schema.threads.processlist_info performance_schema.data_locks.lock_data performance_schema.error_log.data
 performance_schema.*.sql_text performance_schema.*.query_sample_text performance_schema.*.message_text performance_schema.*.last_error_message
 mysql.general_log.argument mysql.slow_log.sql_text""",
            Map.of(),
            "(information_schema|performance_schema|mysql|sys)\\..*",
            "show (processlist|engine|binlog|relaylog|explain|analyze|replica|slave)|explain for|checksum table")
        .withPlansThatQuoteRows();
  }

  @Override
  public Definitions definitions() {
    return definitions;
  }

  @Override
  public boolean knowsServer() {
    return connector.flavour().isPresent();
  }

  /** Known once there has been a connection. */
  Flavour flavour() {
    return connector.flavour().orElseThrow();
  }

  /**
   * The session's row limit serves a statement without a LIMIT, sorted or not; a larger LIMIT of
   * its own would override it.
   */
  @Override
  public String withLimit(SqlStatement statement, int rows) {
    List<Token> tokens = statement.tokens();
    int last = tokens.size() - 1;
    int place = Token.at(tokens, last - 1).is("offset") ? last - 2 : last;
    Token count = Token.at(tokens, place);
    boolean limits =
        Token.at(tokens, place - 1).is("limit")
            || (Token.at(tokens, place - 1).is(",") && Token.at(tokens, place - 3).is("limit"));
    if (!limits
        || count.type() != Token.Type.NUMBER
        || !tokens.get(0).isAny(Set.of("select", "with", "table", "("))
        || !count.text().chars().allMatch(Character::isDigit)
        || Double.parseDouble(count.text()) <= rows) {
      return statement.text();
    }
    int start = tokens.get(0).start();
    return statement.text().substring(0, count.start() - start)
        + rows
        + statement.text().substring(count.end() - start);
  }

  /** There is no TABLESAMPLE, but an integer primary key can be entered at even steps. */
  @Override
  public String sample(Table table, String list, int rows, boolean spread) {
    Optional<String> key =
        table.indexes().stream()
            .filter(index -> index.kind() == Index.Kind.PRIMARY)
            .findFirst()
            .flatMap(index -> table.column(index.columns().get(0)))
            .filter(
                column ->
                    INTEGER.matcher(column.type()).lookingAt()
                        && !column.is(Column.Trait.UNREADABLE))
            .map(column -> syntax().quote(column.name()));
    if (!spread || key.isEmpty() || table.estimatedRows() <= 2L * rows) {
      return SqlDialect.super.sample(table, list, rows, spread);
    }
    String from = " FROM " + table.name().render(syntax()::quote);
    // In decimals, since the span of two bigints may not be one.
    IntFunction<String> edge =
        slice ->
            "(SELECT FLOOR(MIN("
                + key.get()
                + ") + (1.0 + MAX("
                + key.get()
                + ") - MIN("
                + key.get()
                + ")) * "
                + slice
                + " / "
                + SLICES
                + ")"
                + from
                + ")";
    return IntStream.range(0, SLICES)
        .mapToObj(
            slice ->
                "(SELECT "
                    + list
                    + from
                    + " WHERE "
                    + key.get()
                    + " >= "
                    + edge.apply(slice)
                    + " AND "
                    + key.get()
                    + " < "
                    + edge.apply(slice + 1)
                    + " LIMIT "
                    + Math.max(1, rows / SLICES)
                    + ")")
        .collect(joining("\nUNION ALL ", "", " LIMIT " + rows));
  }

  @Override
  public Optional<UnaryOperator<String>> packsAsText() {
    return Optional.of(value -> "CAST(" + value + " AS CHAR)");
  }

  @Override
  public Optional<String> legible(Column column) {
    String name = syntax().quote(column.name());
    if (column.type().startsWith("vector")) {
      return Optional.of(
          (flavour() == Flavour.MARIADB ? "VEC_ToText(" : "VECTOR_TO_STRING(") + name + ")");
    }
    return column.type().matches("geom\\w+|(multi)?(point|linestring|polygon)")
        ? Optional.of("ST_AsText(" + name + ")")
        : Optional.empty();
  }

  /** A union turns these into plain text. */
  @Override
  public Optional<String> sortKey(Column column) {
    return column.type().startsWith("enum(") || column.type().startsWith("set(")
        ? Optional.of(syntax().quote(column.name()) + " + 0")
        : Optional.empty();
  }

  @Override
  public boolean ranks() {
    return !connector.isMysqlBefore("8.0.2");
  }

  /** All collations of those servers pass over trailing spaces. */
  @Override
  public Optional<String> place(Column column) {
    String name = syntax().quote(column.name());
    String start = "LEFT(" + name + ", " + RankColumns.SIGNIFICANT + ")";
    return Optional.ofNullable(
        switch (column.type().replaceFirst("^(var|tiny|medium|long)?([a-z]+)(?s:.*)", "$2")) {
          case "enum", "set", "time", "bit" -> name + " + 0";
          case "char", "text" -> "WEIGHT_STRING(RTRIM(" + start + "))";
          case "binary", "blob" -> start;
          default -> null;
        });
  }

  @Override
  public boolean sharesTrips() {
    return connector.takesPipelines();
  }
}
