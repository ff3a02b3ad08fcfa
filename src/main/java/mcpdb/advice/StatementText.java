package mcpdb.advice;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.text.Texts;

/** Shortens other clients' statements so that their tables and filters stay in sight. */
final class StatementText {
  private static final Pattern STRUCTURE =
      Pattern.compile("(?i)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|[()]|\\b(?:select|from)\\b");
  private static final Pattern VALUE =
      Pattern.compile("'[^']*+'|(?<=:)\"[^\"]*+\"|\\$?\\b\\d[\\w.]*+");
  private static final Pattern FILTER = Pattern.compile("(?i) where ");
  private static final int SHORT_LIST = 30;

  /** What goes first, second and so on, until the statement fits. */
  private static final List<UnaryOperator<String>> CUTS =
      List.of(
          text -> text.replaceAll("/\\*[^*]*+\\*/ ?", ""),
          StatementText::withoutColumns,
          text -> text.replaceAll("\\(([^(),]{1,40}+,)[^()]{60,}+\\)", "($1 …)"),
          text -> text.replaceAll("(?i)( set [^,]{1,40}+,).{40,4000}?( where )", "$1 …$2"),
          text -> text.replaceAll("[\"`]([\\p{Ll}_][\\p{Ll}\\d_]*+)[\"`](?!:)", "$1"),
          text ->
              text.replaceAll(
                  "(?i) on .{12,400}?(?= (?:left|right|inner|full|cross|join|where) )", " ON …"));

  private StatementText() {}

  static String brief(String statement, int most) {
    String text = statement.strip().replaceAll("\\s+", " ");
    if (text.startsWith("{")) {
      return Texts.shorten(text, most);
    }
    for (UnaryOperator<String> cut : CUTS) {
      text = text.length() > most ? cut.apply(text) : text;
    }
    Matcher filter = FILTER.matcher(text);
    int head = most * 3 / 5;
    return text.length() > most && filter.find() && filter.start() > head
        ? text.substring(0, Texts.boundary(text, head))
            + "…"
            + Texts.shorten(text.substring(filter.start()), most - head)
        : Texts.shorten(text, most);
  }

  /** Leaves out each long list between a SELECT and its own FROM. */
  private static String withoutColumns(String text) {
    StringBuilder kept = new StringBuilder();
    int copied = 0;
    int listStart = -1;
    int depth = 0;
    for (Matcher token = STRUCTURE.matcher(text); token.find(); ) {
      String word = token.group().toLowerCase(Locale.ROOT);
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if (word.equals("select") && listStart < 0) {
        listStart = token.end();
        depth = 0;
      } else if (listStart >= 0 && (depth < 0 || (depth == 0 && word.equals("from")))) {
        if (depth == 0 && token.start() - listStart > SHORT_LIST) {
          kept.append(text, copied, listStart).append(" … ");
          copied = token.start();
        }
        listStart = -1;
      }
    }
    return kept.append(text, copied, text.length()).toString();
  }

  /** Equal for statements that differ only in their values. */
  static String shape(String statement) {
    return VALUE.matcher(statement).replaceAll("?").replaceAll("[?,\\s]+", "?");
  }
}
