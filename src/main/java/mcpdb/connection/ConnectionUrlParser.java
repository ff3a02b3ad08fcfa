package mcpdb.connection;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.UserPaths;
import mcpdb.driver.Engine;
import mcpdb.driver.EngineCatalog;
import mcpdb.driver.TargetDraft;
import mcpdb.driver.UrlOptions;

/**
 * Reads a connection URL as people write it. It does no I/O, and its errors never quote a password.
 */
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
              http psycopg psycopg2 asyncpg pg8000 pymysql mysqldb mysqlconnector aiomysql
              aiosqlite pysqlite pymssql pyodbc"""));

  private final EngineCatalog engines;
  private final Secrets secrets;

  public ConnectionUrlParser(EngineCatalog engines, Secrets secrets) {
    this.engines = engines;
    this.secrets = secrets;
  }

  /** {@code password}, unless it is empty, replaces the one in the URL. */
  public ConnectionTarget parse(String url, String password) {
    if (url.length() > MAX_LENGTH) {
      throw ToolException.invalid("the URL is longer than " + MAX_LENGTH + " characters.");
    }
    Matcher parts = SCHEME.matcher(url.strip().replaceFirst("(?s)^([\"'])(.*)\\1$", "$2").strip());
    TargetDraft draft = new TargetDraft(parts.matches() ? scheme(parts) : "");
    try {
      Engine engine =
          engines
              .forScheme(draft.scheme)
              .orElseThrow(
                  () ->
                      ToolException.invalid(
                          "the URL must start with one of "
                              + String.join(", ", engines.schemes())
                              + ", followed by ://."));
      UrlOptions allowed = engine.urlOptions();
      List<Map.Entry<String, String>> options =
          engine.urlStyle() == Engine.UrlStyle.FILE
              ? file(parts.group(4), draft)
              : server(parts.group(4), engine, allowed, draft);
      for (Map.Entry<String, String> option : options) {
        if (!allowed.apply(draft, option.getKey(), option.getValue())) {
          throw ToolException.invalid(
              "the URL option "
                  + option.getKey()
                  + " is not supported on "
                  + engine.name()
                  + ". Remove it.");
        }
      }
      remember(draft.password, draft);
      if (!password.isEmpty()) {
        draft.password = password;
      }
      engine.complete(draft);
      return draft.build(engine.name());
    } finally {
      remember(draft.password, draft);
      remember(password, draft);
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
    if (!url.instance().isEmpty()) {
      if (!semicolons) {
        throw ServerUrl.malformed("the URL's host holds a backslash");
      }
      draft.options.put("instanceName", url.instance());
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
