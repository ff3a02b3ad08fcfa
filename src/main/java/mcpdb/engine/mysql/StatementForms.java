package mcpdb.engine.mysql;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;

/** What layer two tells from a statement's text, without the lexer that layer one relies on. */
final class StatementForms {
  private static final String WORD_END = "(?![\\w$\\P{ASCII}])";

  /**
   * A read-only session still runs SET GLOBAL, KILL and FLUSH, and one CALL, SET STATEMENT or BEGIN
   * NOT ATOMIC can lift the mode and then write. A statement that starts like this can do neither.
   */
  private static final Pattern QUERY =
      Pattern.compile(
          "(?i)\\s*+(?:(?<rows>\\(|(?:select|with|table|values)"
              + WORD_END
              + ")|(?:show|explain|describe|desc|checksum)"
              + WORD_END
              + "|analyze\\s*+(?:format\\s*+=\\s*+\\w++\\s*+)?(?:\\(|(?:select|with|values)"
              + WORD_END
              + "))");

  private static final String ASSIGNMENT =
      "\\s*+(?:(?:session\\s++|local\\s++|@@(?:session\\.)?)?(?:"
          + MysqlSyntax.HARMLESS_SETTINGS
          + ")|@\\w++)\\s*+:?=\\s*+(?:'(?:[^'\\\\]++|''|\\\\.)*+'|\"[^\"\\\\]*+\"|[-+]?[\\w.]++)\\s*+";
  private static final Pattern SETTING =
      Pattern.compile(
          "(?is)set\\s(?:\\s*+names\\s++'?utf8mb4'?|" + ASSIGNMENT + "(?:," + ASSIGNMENT + ")*+)");
  private static final Pattern OWN_LIMIT = Pattern.compile("(?i)\\slimit \\d+$");

  private StatementForms() {}

  static void requireQuery(String sql) {
    if (!QUERY.matcher(sql).lookingAt()) {
      throw ToolException.refused(
          "the driver does not read this as a query. Start it with SELECT, WITH, SHOW or EXPLAIN.");
    }
  }

  static void requireHarmlessSetting(String sql) {
    if (!SETTING.matcher(sql).matches()) {
      throw ToolException.refused(
          "the driver does not read this as a harmless setting. Write SET name = value, without comments.");
    }
  }

  /** False for SHOW, EXPLAIN and their like, which take no LIMIT. */
  static boolean givesRows(String sql) {
    Matcher start = QUERY.matcher(sql);
    return start.lookingAt() && start.group("rows") != null;
  }

  static boolean endsInLimit(String sql) {
    return OWN_LIMIT.matcher(sql).region(Math.max(0, sql.length() - 30), sql.length()).find();
  }

  static boolean mayNameFile(String sql) {
    String lower = sql.toLowerCase(Locale.ROOT);
    return lower.contains("into") && (lower.contains("outfile") || lower.contains("dumpfile"));
  }
}
