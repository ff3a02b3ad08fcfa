package mcpdb.connection;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;

/**
 * The forms that are lists of {@code name=value}: libpq's, ADO.NET's and ODBC's, PDO's, and
 * StackExchange.Redis's.
 */
final class KeywordStrings {
  private static final Pattern LIBPQ =
      Pattern.compile(
          "(?s)\\G\\s*+([\\w.-]++)\\s*+=\\s*+(?:'((?:[^'\\\\]++|\\\\.)*+)'|((?:[^\\s\\\\]++|\\\\.)*+))");
  private static final Pattern ADO =
      Pattern.compile(
          "\\G[\\s;]*+([A-Za-z][\\w ]*+)=\\s*+(?:\\{((?:[^}]++|}})*+)}|\"((?:[^\"]++|\"\")*+)\"|'((?:[^']++|'')*+)'|([^;]*+))\\s*+(?:;[\\s;]*+|$)");
  private static final Pattern ADO_START = Pattern.compile("[\\w ]++=[^=;']*+;");
  private static final Pattern PDO = Pattern.compile("(pgsql|mysql|sqlsrv):(?=\\w++=)");
  private static final Pattern REDIS =
      Pattern.compile(
          "([\\w.-]++(?::\\d{1,5})?(?:,\\s*+[\\w.-]++(?::\\d{1,5})?(?=,|$))*+)((?:,\\s*+\\w++=[^,]*+)*+)");
  private static final Pattern SERVER =
      Pattern.compile("(?i)(?:tcp:)?([^,]*?)(\\\\[^,]*+)?(?:(?:,|(?<!:.{0,50}):)\\s*+(\\d++))?");
  private static final Set<String> HOST_NAMES =
      Set.of("server", "datasource", "address", "addr", "networkaddress", "host", "filename");
  private static final Map<String, String> NAMES =
      Map.of(
          "userid",
          "user",
          "uid",
          "user",
          "pwd",
          "password",
          "initialcatalog",
          "database",
          "dbname",
          "database",
          "defaultdatabase",
          "database",
          "servicename",
          "sentinelMasterId");

  /** What a driver's name, a port or a cloud's host name gives away. */
  private static final List<Map.Entry<String, Pattern>> SIGNS =
      List.of(
          Map.entry(
              "sqlserver",
              Pattern.compile(
                  "(?m)^(?:driver|provider)=.*(?:sql server|sqloledb|msoledbsql|sqlncli)|^port=1433$|^host=(?:tcp:.*|.*,\\s*\\d+|.*\\\\.*|.*\\.database\\.windows\\.net)$")),
          Map.entry(
              "postgresql",
              Pattern.compile(
                  "(?m)^driver=.*postgres|^port=(?:543[23]|6432|6543)$|^host=.*(?:\\.postgres\\.database\\.azure\\.com|:5432)$")),
          Map.entry(
              "mysql",
              Pattern.compile(
                  "(?m)^driver=.*(?:mysql|mariadb)|^port=330[67]$|^host=.*\\.mysql\\.database\\.azure\\.com$")),
          Map.entry("clickhouse", Pattern.compile("(?m)^port=(?:8123|8443)$")));

  private KeywordStrings() {}

  static Optional<String> toUrl(String text) {
    Matcher form = PDO.matcher(text);
    if (form.lookingAt()) {
      String scheme =
          Map.of("pgsql", "postgresql", "sqlsrv", "sqlserver")
              .getOrDefault(form.group(1), form.group(1));
      return Optional.of(fromAdo(scheme, ado(text.substring(form.end()))));
    }
    if (form.usePattern(REDIS).matches() && text.matches("(?s).*[:=].*")) {
      return Optional.of(fromRedis(form.group(1), form.group(2)));
    }
    if (!text.matches("(?s)[A-Za-z][\\w ]*+=.*")) {
      return Optional.empty();
    }
    Optional<Map<String, String>> words =
        ADO_START.matcher(text).lookingAt() ? Optional.empty() : libpq(text);
    return Optional.of(
        words
            .map(options -> "postgresql://" + query(options))
            .orElseGet(() -> fromAdo("", ado(text))));
  }

  private static Optional<Map<String, String>> libpq(String text) {
    Map<String, String> options = new LinkedHashMap<>();
    Matcher word = LIBPQ.matcher(text);
    int read = 0;
    while (word.find()) {
      read = word.end();
      options.put(
          word.group(1),
          requireNonNullElse(word.group(2), word.group(3)).replaceAll("(?s)\\\\(.)", "$1"));
    }
    // Go's drivers add the server's own settings, such as TimeZone, to libpq's words.
    boolean isLibpq =
        options.keySet().stream().allMatch(name -> name.matches("[a-z_]+"))
            || options.keySet().stream()
                .anyMatch(name -> name.matches("host|hostaddr|dbname|service"));
    return isLibpq && read == text.length() ? Optional.of(options) : Optional.empty();
  }

  /** The names come in lower case and without spaces. */
  private static Map<String, String> ado(String text) {
    Map<String, String> options = new LinkedHashMap<>();
    Matcher pair = ADO.matcher(text);
    int read = 0;
    while (pair.find()) {
      read = pair.end();
      options.put(
          pair.group(1).replace(" ", "").toLowerCase(Locale.ROOT),
          pair.group(2) != null
              ? pair.group(2).replace("}}", "}")
              : pair.group(3) != null
                  ? pair.group(3).replace("\"\"", "\"")
                  : pair.group(4) != null
                      ? pair.group(4).replace("''", "'")
                      : pair.group(5).strip());
    }
    if (read < text.length()) {
      throw ServerUrl.malformed(
          "the connection string is not all name=value; a value that holds ; or a space goes in quotes");
    }
    return options;
  }

  private static String fromAdo(String knownScheme, Map<String, String> given) {
    Map<String, String> options = new LinkedHashMap<>();
    given.forEach(
        (name, value) ->
            options.put(
                HOST_NAMES.contains(name) ? "host" : NAMES.getOrDefault(name, name), value));
    String host = options.getOrDefault("host", "");
    if (knownScheme.isEmpty()
        && (given.containsKey("filename")
            || (given.containsKey("datasource")
                && host.matches("(?i).*/.*|.*\\.(db3?|sqlite3?|s3db)")))) {
      options.keySet().removeAll(Set.of("host", "version", "pooling"));
      options.remove("password", "");
      return PastedForms.fromPath(host) + query(options);
    }
    String scheme = knownScheme.isEmpty() ? engineOf(given, options) : knownScheme;
    options.keySet().removeAll(Set.of("driver", "provider"));
    Matcher server = SERVER.matcher(host);
    if (!host.isEmpty() && server.matches()) {
      options.put(
          "host", server.group(1).matches("(?i)\\.|\\(local\\)") ? "localhost" : server.group(1));
      if (server.group(2) != null) {
        options.put("instanceName", server.group(2).substring(1));
      }
      if (server.group(3) != null) {
        options.put("port", server.group(3));
      }
    }
    if (scheme.equals("mysql") && options.getOrDefault("sslmode", "").equalsIgnoreCase("none")) {
      options.put("sslmode", "disable");
    }
    return scheme + "://" + query(options);
  }

  private static String engineOf(Map<String, String> given, Map<String, String> options) {
    String facts =
        Stream.of("driver", "provider", "host", "port")
            .map(name -> name + "=" + options.getOrDefault(name, "").toLowerCase(Locale.ROOT))
            .collect(joining("\n"));
    for (Map.Entry<String, Pattern> sign : SIGNS) {
      if (sign.getValue().matcher(facts).find()) {
        return sign.getKey();
      }
    }
    if (given.containsKey("host") && given.containsKey("username")) {
      return "postgresql";
    }
    // Only SQL Server's strings have no word for the port, and its own tools write User ID.
    if (Stream.of("host", "port", "sslmode", "driver", "provider").noneMatch(given::containsKey)
        && (!given.containsKey("uid") || given.containsKey("encrypt"))) {
      return "sqlserver";
    }
    throw ToolException.invalid(
        "the connection string does not say which engine it is for. Write it as a URL, such as mysql://user@host:3306/database, or add the engine's usual port, as in Port=3306.");
  }

  private static String fromRedis(String hostList, String list) {
    List<String> hosts = Stream.of(hostList.split(",", -1)).map(String::strip).toList();
    if (list.isEmpty() && hosts.stream().noneMatch(host -> host.matches(".*:63(79|80)"))) {
      throw ToolException.invalid(
          "hosts and ports alone do not say which engine they are for. Put the scheme in front, as in redis://host:6379 or mongodb://host1:27017,host2:27017.");
    }
    Map<String, String> options = new LinkedHashMap<>();
    for (String option : Stream.of(list.split(",", -1)).skip(1).toList()) {
      String[] parts = option.strip().split("=", 2);
      options.put(
          NAMES.getOrDefault(parts[0].toLowerCase(Locale.ROOT), parts[0].toLowerCase(Locale.ROOT)),
          parts[1]);
    }
    String port = "true".equalsIgnoreCase(options.get("ssl")) ? ":6380" : "";
    return "redis://"
        + hosts.stream().map(host -> host.contains(":") ? host : host + port).collect(joining(","))
        + query(options);
  }

  /**
   * An empty value is an unset one. An empty password stays, since what follows it may be the real
   * one.
   */
  private static String query(Map<String, String> options) {
    return options.entrySet().stream()
        .filter(option -> !option.getValue().isEmpty() || option.getKey().equals("password"))
        .map(option -> option.getKey() + "=" + PastedForms.encode(option.getValue()))
        .collect(joining("&", "?", ""));
  }
}
