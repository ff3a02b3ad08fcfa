package mcpdb.validation.search;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;

/** The names, patterns and lists of them that can stand for indices, and for nothing else. */
public final class IndexNames {
  /** A request line holds 4 KB by default. */
  private static final int MAX_LENGTH = 3000;

  /** A leading underscore is how the engine tells its APIs from indices. */
  private static final Pattern NAME =
      Pattern.compile("(?!_|\\.\\.?$)[^\\\\/?\"<>|#,\\s\\p{Cntrl}]++");

  private static final Pattern DATE_MATH =
      Pattern.compile("-?<(?!_)(?:[^\\\\/?\"<>|#,{}\\s\\p{Cntrl}]++|\\{now[\\w/+|:.{}-]*})++>");

  private IndexNames() {}

  /** The comma-separated list as it is to be sent. */
  public static String check(String expression) {
    if (expression.length() > MAX_LENGTH) {
      throw ToolException.invalid(
          "index is longer than " + MAX_LENGTH + " characters. Use a pattern or an alias.");
    }
    List<String> names = new ArrayList<>();
    for (String part : expression.split(",", -1)) {
      String name = part.strip().equals("_all") ? "*" : part.strip();
      if (!isName(name) && !DATE_MATH.matcher(name).matches()) {
        throw ToolException.refused(
            "\""
                + Texts.brief(name, 80)
                + "\" is not an index name. Give an index, alias, data stream or pattern (logs-*), with no path, option or leading _; list_tables shows them.");
      }
      names.add(name);
    }
    return String.join(",", names);
  }

  /** Whether the text is one name or pattern. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }
}
