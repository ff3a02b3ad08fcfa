package mcpdb.domain.text;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a statement's bound values in place of its marks, so that it runs as it stands. */
public final class BoundValues {
  private static final Pattern QUOTED_OR_MARK =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\n]*+|/\\*.*?\\*/|\\?\\??");

  private static final Pattern NAMED_MARK = Pattern.compile("\\{(\\w++):String}");

  private BoundValues() {}

  /** A doubled mark is JDBC's way to write the operator {@code ?}. */
  public static String inline(String sql, List<String> values, UnaryOperator<String> literal) {
    Iterator<String> next = values.iterator();
    return values.isEmpty()
        ? sql
        : QUOTED_OR_MARK
            .matcher(sql)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        switch (found.group()) {
                          case "?" -> next.hasNext() ? literal.apply(next.next()) : "?";
                          case "??" -> "?";
                          default -> found.group();
                        }));
  }

  /**
   * The same for marks such as {@code {name:String}}, whose values are escaped but for their
   * quotes.
   */
  public static String named(String sql, Map<String, ?> values) {
    return NAMED_MARK
        .matcher(sql)
        .replaceAll(
            mark ->
                Matcher.quoteReplacement(
                    values.get(mark.group(1)) instanceof String value
                        ? literal(value)
                        : mark.group()));
  }

  /** A string literal of standard SQL. */
  public static String literal(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** The same where a backslash starts an escape. */
  public static String backslashLiteral(String value) {
    return literal(value.replace("\\", "\\\\"));
  }
}
