package mcpdb.connection;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.connection.access.FixedAddress;
import mcpdb.connection.access.UnixSocket;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.ImpliedPassword;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.UserPaths;
import mcpdb.driver.Engine;
import mcpdb.driver.EngineCatalog;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;

/** Reads a connection URL as people write it. Its errors never quote a password. */
public final class ConnectionUrlParser {
  public static final int MAX_LENGTH = 8000;
  private static final Pattern SCHEME =
      Pattern.compile(
          "(?is)(?:jdbc:)?([a-z][a-z0-9]{0,19}+)(?:\\+([a-z0-9]{1,20}+)|:(https?)(?=://))?:(.*)");

  /** Suffixes that only choose another program's client library, as SQLAlchemy's do. */
  private static final Set<String> CLIENT_LIBRARIES =
      Set.of(
          Texts.words(
              """
  http psycopg psycopg2 asyncpg pg8000 pymysql mysqldb mysqlconnector aiomysql asyncmy
  mariadbconnector aiosqlite pysqlite pymssql pyodbc aioodbc connect"""));

  private static final Pattern SECRET_OPTION =
      Pattern.compile("(?i)(pass(word)?|pwd|secret|token|api.?key)$");

  private final EngineCatalog engines;
  private final Secrets secrets;

  public ConnectionUrlParser(EngineCatalog engines, Secrets secrets) {
    this.engines = engines;
    this.secrets = secrets;
  }

  /** Where it keeps the passwords that it has seen. */
  public Secrets secrets() {
    return secrets;
  }

  /**
   * Reads the text alone, without any I/O. {@code password}, unless it is empty, replaces the one
   * in the URL.
   */
  public ConnectionTarget parse(String url, String password) {
    return parse(
        url,
        new Access(
            password,
            Optional.empty(),
            Route.DIRECT,
            new ClientEnvironment(
                Map.of(),
                "connect reads no password file or variable. The operator can set it up as a profile (DB_URL_<NAME>).",
                secrets)));
  }

  public ConnectionTarget parse(String url, Access access) {
    if (url.length() > MAX_LENGTH) {
      throw ToolException.invalid("the URL is longer than " + MAX_LENGTH + " characters.");
    }
    TargetDraft draft = new TargetDraft("", access.client());
    try {
      Matcher parts = SCHEME.matcher(PastedForms.toUrl(url));
      draft = new TargetDraft(parts.matches() ? scheme(parts) : "", access.client());
      Engine engine =
          engines
              .forScheme(draft.scheme)
              .orElseThrow(
                  () ->
                      ToolException.invalid(
                          "the URL must start with one of "
                              + String.join(", ", engines.schemes())
                              + ", followed by ://."));
      read(parts.group(4), engine, draft);
      remember(draft.password, draft);
      if (!access.password().isEmpty()) {
        draft.password = access.password();
      }
      draft.credential = access.command().orElse(null);
      draft.route = access.route();
      engine.complete(draft);
      settleRoute(draft);
      return draft.build(engine.name());
    } finally {
      remember(draft.password, draft);
      remember(access.password(), draft);
      if (draft.credential instanceof ImpliedPassword inherited) {
        remember(inherited.current().reveal(), draft);
      }
    }
  }

  private static void read(String text, Engine engine, TargetDraft draft) {
    UrlOptions allowed = engine.urlOptions();
    List<Map.Entry<String, String>> options =
        new ArrayList<>(
            engine.urlStyle() == Engine.UrlStyle.FILE
                ? file(text, draft)
                : server(text, engine, allowed, draft));
    requireKnown(options.stream().map(Map.Entry::getKey).toList(), allowed, engine);
    // A list of ports is matched to the hosts, wherever those stand.
    options.sort(Comparator.comparing(option -> option.getKey().equalsIgnoreCase("port")));
    options.forEach(option -> allowed.apply(draft, option.getKey(), option.getValue()));
  }

  /**
   * What follows a secret may be the rest of it, cut off at a separator, and so is not repeated.
   */
  private static void requireKnown(List<String> names, UrlOptions allowed, Engine engine) {
    List<String> known = names.stream().takeWhile(allowed::knows).toList();
    if (known.size() == names.size()) {
      return;
    }
    throw known.stream().anyMatch(SECRET_OPTION.asPredicate())
        ? ServerUrl.malformed(
            "an option after "
                + known.get(known.size() - 1)
                + " is not supported on "
                + engine.name()
                + ", and is not named here because it may be part of the password. Remove it")
        : ToolException.invalid(
            "the URL option "
                + names.get(known.size())
                + " is not supported on "
                + engine.name()
                + ". Remove it.");
  }

  private static void settleRoute(TargetDraft draft) {
    if (!draft.hasHost()) {
      throw ServerUrl.malformed("the URL names no host");
    }
    if (!draft.route.isDirect()
        && (draft.endpoints.isEmpty() || !draft.socket.isEmpty() || !draft.address.isEmpty())) {
      throw ToolException.invalid(
          "an SSH tunnel leads to a host and a port, not to a file, a socket or a hostaddr (PGHOSTADDR).");
    }
    if (draft.endpoints.isEmpty() && draft.hasCommand()) {
      throw ToolException.invalid("a file has no password, so it takes no password command.");
    }
    if (!draft.socket.isEmpty()) {
      draft.requireOneEndpoint();
      draft.hosts("localhost");
      draft.route = new UnixSocket(UserPaths.resolve(draft.socket));
    } else if (!draft.address.isEmpty()) {
      if (draft.endpoints.size() > 1) {
        throw ToolException.invalid(
            "hostaddr (PGHOSTADDR) is the address of one host, and the URL names several.");
      }
      draft.route = new FixedAddress(draft.address);
    }
  }

  /**
   * A password that equals the user, the database or the scheme is shown in their place anyway, and
   * masking those would reveal it.
   */
  private void remember(String password, TargetDraft draft) {
    if (!List.of(draft.user, draft.database, draft.scheme).contains(password)) {
      secrets.add(password);
    }
  }

  private static String scheme(Matcher parts) {
    String suffix =
        requireNonNullElse(parts.group(2), requireNonNullElse(parts.group(3), ""))
            .toLowerCase(Locale.ROOT);
    return parts.group(1).toLowerCase(Locale.ROOT)
        + (suffix.isEmpty() || CLIENT_LIBRARIES.contains(suffix) ? "" : "+" + suffix);
  }

  private static List<Map.Entry<String, String>> server(
      String text, Engine engine, UrlOptions allowed, TargetDraft draft) {
    if (!text.startsWith("//")) {
      throw ToolException.invalid("the URL needs // after " + draft.scheme + ":.");
    }
    String rest = text.substring(2).strip();
    boolean semicolons = engine.urlStyle() == Engine.UrlStyle.SEMICOLONS;
    ServerUrl url =
        semicolons && ServerUrl.hasProperties(rest)
            ? ServerUrl.withProperties(rest)
            : ServerUrl.standard(rest, allowed::knows);
    draft.user = url.user();
    draft.password = url.password();
    draft.database = url.database();
    draft.endpoints.addAll(url.endpoints());
    draft.hostInUrl = draft.hasHost();
    if (!url.instance().isEmpty()) {
      if (!semicolons) {
        throw ServerUrl.malformed("the URL's host holds a backslash");
      }
      draft.options.put("instanceName", url.instance());
    } else if (semicolons
        && !url.database().isEmpty()
        && url.options().stream()
            .anyMatch(
                option ->
                    option.getKey().equalsIgnoreCase("database")
                        && !option.getValue().equalsIgnoreCase(url.database()))) {
      // Go's driver has the instance as the path, and the database as an option.
      draft.options.put("instanceName", url.database());
    }
    return url.options();
  }

  private static List<Map.Entry<String, String>> file(String text, TargetDraft draft) {
    String[] pathAndQuery = text.split("\\?", 2);
    // The slash before ~ or a drive letter belongs to the URL, not to the path.
    String path =
        pathAndQuery[0].strip().replaceFirst("^(file:)?(//)?(/(?=~|[a-zA-Z]:[/\\\\]))?", "");
    if (path.isEmpty() || path.endsWith(":memory:")) {
      throw ToolException.invalid(
          "the URL names no file. Write "
              + draft.scheme
              + ":///absolute/path or "
              + draft.scheme
              + "://relative/path.");
    }
    if (File.separatorChar == '/' && path.matches("(?s)[a-zA-Z]:[/\\\\].*")) {
      throw ToolException.invalid(
          path
              + " is a Windows path, but the server is not running on Windows. Under WSL, drive C: is /mnt/c.");
    }
    draft.database = UserPaths.resolve(ServerUrl.decode(path)).toString();
    return ServerUrl.query(pathAndQuery.length > 1 ? pathAndQuery[1] : "")
        .orElseThrow(
            () ->
                ToolException.invalid(
                    "the URL's options are not all name=value. A ? in a file's name is written %3F."));
  }
}
