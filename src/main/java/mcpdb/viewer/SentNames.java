package mcpdb.viewer;

import java.util.regex.Pattern;

/**
 * Tells whether a statement that was sent reads a table of some name. Most of what is sent is the
 * server's own set-up and catalog SQL, whose other words say nothing of what the assistant did.
 */
final class SentNames {
  private static final int REACH = 160;
  private static final Pattern SQL =
      Pattern.compile("\\A(?:--|(?:begin|start|set|show|pragma|with|explain|use)\\b)|\\bselect\\s");
  private static final String PART = "(?:[\\p{L}\\d_$]++|\"[^\"]++\"|`[^`]++`|\\[[^\\]]++])";
  private static final Pattern BEFORE_TABLE =
      Pattern.compile(
          "\\b(?:from|join)\\s++(?:only\\s++)?+"
              + "(?![\"`\\[]?(?:pg_catalog|information_schema|performance_schema|mysql|sys|system)[\"`\\]]?\\.)(?:"
              + PART
              + "\\.){0,2}[\"`\\[]?\\z");

  /** After a name, this makes it that of a common table expression. */
  private static final Pattern DEFINITION =
      Pattern.compile("\\s*+(?:\\([\\w\\s,]*+\\)\\s*+)?as\\s*+(?:materialized\\s*+)?\\(");

  private SentNames() {}

  /** Both are in lower case. Outside SQL, any whole word counts but the name of a JSON member. */
  static boolean reads(String statement, String name) {
    if (!statement.contains(name)) {
      return false;
    }
    boolean sql = SQL.matcher(statement).find();
    boolean read = false;
    for (int at = statement.indexOf(name); at >= 0; at = statement.indexOf(name, at + 1)) {
      int end = at + name.length();
      if (isNameAt(statement, at - 1) || isNameAt(statement, end)) {
        continue;
      }
      if (sql && DEFINITION.matcher(statement).region(end, statement.length()).lookingAt()) {
        return false;
      }
      read =
          read
              || (sql
                  ? !statement.startsWith("(", end)
                      && !statement.startsWith(".", end)
                      && BEFORE_TABLE.matcher(statement).region(Math.max(0, at - REACH), at).find()
                  : !statement.startsWith("\":", end));
    }
    return read;
  }

  private static boolean isNameAt(String text, int at) {
    return at >= 0
        && at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at))
            || text.charAt(at) == '_'
            || text.charAt(at) == '$');
  }
}
