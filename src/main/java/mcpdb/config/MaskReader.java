package mcpdb.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.domain.text.Texts;

/**
 * Reads {@code DB_MASK} and {@code DB_HIDE}. A malformed rule is an error, since skipping it would
 * show what it was to protect.
 */
final class MaskReader {
  static final String MASK = "DB_MASK";
  static final String HIDE = "DB_HIDE";

  private static final Pattern QUOTES = Pattern.compile("[\"'`\\[\\]]");
  private static final Pattern MALFORMED = Pattern.compile("^\\.|\\.$|[;=%]|\\.\\.|[\\p{Z}\\p{C}]");

  private MaskReader() {}

  /** {@code base} with the rules of these two settings, whose values are lists between commas. */
  static Masks add(Masks base, String maskSetting, String mask, String hideSetting, String hide) {
    List<Rule> masked = rules(maskSetting, mask);
    boolean lifted = masked.removeIf(rule -> rule.text().equalsIgnoreCase("none"));
    for (Rule rule : masked) {
      if (!rule.text().contains(".")) {
        throw malformed(
            rule,
            "names no table. Write table."
                + rule.text()
                + ", or *."
                + rule.text()
                + " for every table");
      }
    }
    return new Masks(masked, rules(hideSetting, hide), base.guardsNames() && !lifted).and(base);
  }

  private static List<Rule> rules(String setting, String value) {
    List<Rule> rules = new ArrayList<>();
    for (String entry : QUOTES.matcher(value).replaceAll("").split("[,\\r\\n]", -1)) {
      Rule rule = new Rule(entry.strip(), setting, "");
      if (MALFORMED.matcher(rule.text()).find()) {
        throw malformed(
            rule,
            "is not one glob. Put commas between rules, * for any text, and ? for a space or another odd character");
      }
      if (!rule.text().isEmpty()) {
        rules.add(rule);
      }
    }
    return rules;
  }

  private static ToolException malformed(Rule rule, String problem) {
    return ToolException.invalid(
        "the rule " + Texts.brief(rule.text(), 80) + " in " + rule.setting() + " " + problem + ".");
  }
}
