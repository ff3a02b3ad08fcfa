package mcpdb.config;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.connection.PastedForms;

/** The variables by which other programs name a connection. */
final class OtherVariables {
  static final String DATABASE_URL = "DATABASE_URL";

  private static final List<String> MYSQL =
      List.of(
          "MYSQL_HOST",
          "MYSQL_PORT",
          "MYSQL_USER",
          "MYSQL_DATABASE",
          "MYSQL_DB",
          "MYSQL_SOCKET_PATH");
  private static final List<String> LAST_RESORTS =
      List.of(DATABASE_URL, "PGSERVICE", "PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGUSER");

  /** Names that plainly mean a connection, and that are not read. */
  private static final Pattern LOOK_ALIKE =
      Pattern.compile(
          "(?i)(DB|DATABASE|POSTGRES(QL)?|PG|MYSQL|MARIADB|MSSQL|SQLITE|CLICKHOUSE|MONGO(DB)?|MDB_MCP|REDIS|ES|ELASTICSEARCH|OPENSEARCH)[_.-]?(UR[LI]|DSN|CONNECTION_?STRING)|DSN|DB_(CONNECTION|DATABASE|NAME)|(POSTGRES|MSSQL|CLICKHOUSE|REDIS)_HOST");

  private final Variables variables;

  OtherVariables(Variables variables) {
    this.variables = variables;
  }

  boolean nameMysql() {
    return MYSQL.stream().anyMatch(variables::has);
  }

  String mysqlUrl() {
    String host = variables.has("MYSQL_HOST") ? variables.text("MYSQL_HOST") : "localhost";
    boolean bareIpv6 = host.indexOf(':') != host.lastIndexOf(':') && !host.startsWith("[");
    String options =
        Stream.of(
                Map.entry("socket", "MYSQL_SOCKET_PATH"),
                Map.entry("sslmode", "MYSQL_SSL_MODE"),
                Map.entry("ssl", "MYSQL_SSL"),
                Map.entry("sslrootcert", "MYSQL_SSL_CA"),
                Map.entry("sslcert", "MYSQL_SSL_CERT"),
                Map.entry("sslkey", "MYSQL_SSL_KEY"))
            .filter(option -> variables.has(option.getValue()))
            .map(option -> option.getKey() + "=" + encoded(option.getValue()))
            .collect(joining("&"));
    return "mysql://"
        + encoded("MYSQL_USER")
        + "@"
        + (bareIpv6 ? "[" + host + "]" : host)
        + (variables.has("MYSQL_PORT") ? ":" + encoded("MYSQL_PORT") : "")
        + "/"
        + encoded(variables.has("MYSQL_DATABASE") ? "MYSQL_DATABASE" : "MYSQL_DB")
        + "?"
        + options;
  }

  String mysqlPassword() {
    return variables.raw(variables.has("MYSQL_PASSWORD") ? "MYSQL_PASSWORD" : "MYSQL_PASS");
  }

  /**
   * A last resort that says where the server is. A user or a port alone is only a shell's default.
   */
  Optional<String> server() {
    return lastResort().filter(name -> !name.matches("PG(PORT|DATABASE|USER)"));
  }

  /** The variable that names the connection when no setting of this server does. */
  Optional<String> lastResort() {
    return LAST_RESORTS.stream().filter(variables::has).findFirst();
  }

  /** The engine reads the {@code PG*} variables itself, as it does for any of its URLs. */
  String url(String lastResort) {
    return lastResort.equals(DATABASE_URL) ? variables.text(DATABASE_URL) : "postgresql://";
  }

  Optional<String> lookAlike() {
    return variables.names().stream()
        .filter(variables::has)
        .filter(
            name ->
                LOOK_ALIKE.matcher(name).matches()
                    || Misspellings.meant(name)
                        .filter(right -> right.matches("DB_URL(_.*)?|DB_PROFILES"))
                        .isPresent())
        .min(Comparator.naturalOrder());
  }

  private String encoded(String name) {
    return PastedForms.encode(variables.text(name));
  }
}
