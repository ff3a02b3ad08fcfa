package mcpdb.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the other forms in which people hold a connection into a URL. No message from here quotes
 * what could be a password.
 */
public final class PastedForms {
  private static final Pattern QUOTED = Pattern.compile("(?s)([\"'])(.*)\\1");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?:export\\s++)?[A-Z_]++=(?=[\"']?[a-z][\\w+:]*://)");
  private static final Pattern CLIENT =
      Pattern.compile(
          "(?s)(?:psql|pgcli|mycli|mongosh|mongo|redis-cli|valkey-cli|sqlite3)\\s++(?:(?:-u|-d|--uri|--dbname)[\\s=]++)?(.*)");
  private static final Pattern ONE_WORD = Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|[^\\s-]\\S*+");
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{[A-Za-z_][\\w:.-]{0,100}+}|^\\$[A-Z_]++$|^%[A-Z_]++%$");
  private static final Pattern HTTP =
      Pattern.compile("(?is)http(s?)://(?:.*@)?([\\w.-]++(?::(\\d{1,5}))?(?=$|/[^@]*+$))?.*");
  private static final Pattern GO =
      Pattern.compile(
          "(?s)(?:mysql://)?(?:([^:/]*)(?::(.*))?@)?(tcp|unix)\\(([^()@?&;]*+)\\)/([^?]*+)(?:\\?(.*))?");
  private static final Pattern JTDS =
      Pattern.compile("(?i)jdbc:jtds:(sqlserver://[^/;]*+)(?:/([^;]*+))?");
  private static final Pattern REDIS_SOCKET =
      Pattern.compile("(?is)(?:unix|redis[+-](?:unix|socket))://(?:(.*)@)?(/[^?]*+)(?:\\?(.*))?");
  private static final Pattern SENTINEL =
      Pattern.compile("(?is)(rediss?)-sentinel(://.*?)(?:#([\\w.-]++))?");
  private static final Pattern FILE =
      Pattern.compile(
          "(?is)(?:[/~\\\\]|\\.\\.?[/\\\\]|[a-z]:[/\\\\]).*|[^:=@]*\\.(?:db3?|sqlite3?|s3db)");
  private static final Pattern SCHEME =
      Pattern.compile("(?i)(?:r2dbc:(?:pool:)?)?([a-z\\d]++)(?=(?:\\+\\w++)?:)");

  /** The names that frameworks give to an engine. */
  private static final Map<String, String> SCHEMES =
      Map.of(
          "mysql2",
          "mysql",
          "trilogy",
          "mysql",
          "mysqlgis",
          "mysql",
          "postgis",
          "postgresql",
          "pgsql",
          "postgresql",
          "psql",
          "postgresql",
          "timescaledb",
          "postgresql",
          "clickhousedb",
          "clickhouse",
          "sqlsrv",
          "sqlserver",
          "file",
          "sqlite");

  private PastedForms() {}

  /** Text that is none of these forms comes back without its quotes. */
  public static String toUrl(String pasted) {
    String text = unwrap(pasted);
    if (VARIABLE.matcher(text).find()) {
      throw unexpanded("the URL");
    }
    Matcher form = HTTP.matcher(text);
    if (form.matches()) {
      throw overHttp(form);
    }
    if (form.usePattern(GO).matches()) {
      return fromGo(form);
    }
    if (form.usePattern(JTDS).lookingAt()) {
      return form.group(1)
          + (form.group(2) == null ? "" : ";databaseName=" + form.group(2))
          + text.substring(form.end());
    }
    if (form.usePattern(REDIS_SOCKET).matches()) {
      return "redis://"
          + (form.group(1) == null ? "" : form.group(1) + "@")
          + "?socket="
          + encode(ServerUrl.decode(form.group(2)))
          + further(form.group(3));
    }
    if (form.usePattern(SENTINEL).matches()) {
      return form.group(1)
          + "+sentinel"
          + form.group(2)
          + (form.group(3) == null
              ? ""
              : (form.group(2).contains("?") ? "&" : "?") + "sentinelMasterId=" + form.group(3));
    }
    if (FILE.matcher(text).matches()) {
      return fromPath(text);
    }
    return KeywordStrings.toUrl(text).orElseGet(() -> withUsualScheme(text));
  }

  /**
   * Whether the whole value is a reference such as {@code ${env:NAME}}, which a client was meant to
   * replace.
   */
  public static boolean isVariable(String value) {
    return value.startsWith("${") && VARIABLE.matcher(value).matches();
  }

  public static ToolException unexpanded(String what) {
    return ToolException.invalid(
        what
            + " holds a variable such as ${NAME}, which the client did not expand, and this server expands nothing. Put the value itself there, or in a file that --env-file names.");
  }

  /** Takes off quotes, a variable's name, and the client that a cloud's console puts in front. */
  private static String unwrap(String pasted) {
    String text = unquote(pasted);
    Matcher assignment = ASSIGNMENT.matcher(text);
    if (assignment.lookingAt()) {
      return unquote(text.substring(assignment.end()));
    }
    Matcher client = CLIENT.matcher(text);
    if (!client.matches()) {
      return text;
    }
    if (!ONE_WORD.matcher(client.group(1)).matches()) {
      throw ToolException.invalid(
          "this is a client's command line with options. Give one URL that holds them, as in postgres://user@host:5432/database.");
    }
    return unquote(client.group(1));
  }

  private static String unquote(String text) {
    Matcher quoted = QUOTED.matcher(text.strip());
    return (quoted.matches() ? quoted.group(2) : text).strip();
  }

  private static ToolException overHttp(Matcher url) {
    String rest =
        (url.group(1).isEmpty() ? "" : "+https")
            + "://"
            + requireNonNullElse(url.group(2), "host:port");
    String search = "elasticsearch" + rest + " or opensearch" + rest;
    return ToolException.invalid(
        "an http URL does not say which engine it leads to. Write "
            + switch (requireNonNullElse(url.group(3), "")) {
              case "9200", "9243" -> search;
              case "8123", "8443" -> "clickhouse" + rest;
              default -> "clickhouse" + rest + ", " + search;
            }
            + ".");
  }

  /** Go's MySQL driver takes the login as it stands, without decoding. */
  private static String fromGo(Matcher dsn) {
    String login =
        dsn.group(1) == null
            ? ""
            : encode(dsn.group(1)) + (dsn.group(2) == null ? "" : ":" + encode(dsn.group(2))) + "@";
    boolean socket = dsn.group(3).equals("unix");
    String options = (socket ? "&socket=" + encode(dsn.group(4)) : "") + further(dsn.group(6));
    return "mysql://"
        + login
        + (socket ? "" : dsn.group(4).replaceFirst("^(?=:|$)", "localhost"))
        + "/"
        + dsn.group(5)
        + options.replaceFirst("&", "?");
  }

  private static String further(@Nullable String query) {
    return query == null ? "" : "&" + query;
  }

  private static String withUsualScheme(String text) {
    Matcher scheme = SCHEME.matcher(text);
    return scheme.lookingAt()
        ? SCHEMES.getOrDefault(scheme.group(1).toLowerCase(Locale.ROOT), scheme.group(1))
            + text.substring(scheme.end())
        : text;
  }

  public static String fromPath(String path) {
    return "sqlite://" + path.replace("%", "%25").replace("?", "%3F");
  }

  /** For any part of a URL. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** The reverse, for a part that may never have been encoded. */
  public static String decode(String text) {
    return ServerUrl.decode(text);
  }
}
