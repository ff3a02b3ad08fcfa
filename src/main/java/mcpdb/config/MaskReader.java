package mcpdb.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.domain.text.Texts;

/**
 * Reads {@code DB_MASK} and {@code DB_HIDE}. A malformed rule is an error, since skipping it would
 * show what it was to protect.
 */
public final class MaskReader {
  public static final String MASK = "DB_MASK";
  static final String HIDE = "DB_HIDE";

  /** The two settings, and what is plainly meant to be one of them. */
  private static final Pattern SETTING =
      Pattern.compile("(?i)DB_(MASK(?:S|ED)?|HIDES?|HIDDEN)(_.*)?");

  private static final Pattern QUOTES = Pattern.compile("[\"'`“”„‘’]");

  /** Around a JSON list or a T-SQL name. Elsewhere they would be a class of characters. */
  private static final Pattern BRACKETS =
      Pattern.compile("(?<=^|[.,\\s])\\[([^\\[\\]]*+)](?=$|[.,\\s])");

  /** The marks of other kinds of list and pattern, and of a variable that was not expanded. */
  private static final Pattern MALFORMED =
      Pattern.compile("^[.$^!]|\\.$|[;=%#|\\\\\\[\\]，、；]|\\.\\.|[\\p{Z}\\p{C}]|\\$\\{|\\{[^}]*$");

  private MaskReader() {}

  /** Whether the variable is meant to hold rules, though it be misspelt. */
  public static boolean holdsRules(String name) {
    return SETTING.matcher(name).matches()
        || Misspellings.meant(name).filter(SETTING.asMatchPredicate()).isPresent();
  }

  /** The name of {@code setting} for this profile alone. */
  public static String settingOf(String setting, String profile) {
    return setting + "_" + profile.toUpperCase(Locale.ROOT).replaceAll("[ .-]", "_");
  }

  /** Whether the variable is that, however it spells the profile's name. */
  static boolean isSettingOf(String name, String setting, String profile) {
    return name.startsWith(setting + "_")
        && settingOf(setting, name.substring(setting.length() + 1))
            .equals(settingOf(setting, profile));
  }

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
    List<Rule> hidden = rules(hideSetting, hide);
    if (hidden.size() == 1 && hidden.get(0).text().equalsIgnoreCase("none")) {
      hidden.clear();
    }
    return new Masks(masked, hidden, base.guardsNames() && !lifted).and(base);
  }

  private static List<Rule> rules(String setting, String value) {
    List<Rule> rules = new ArrayList<>();
    String bare = QUOTES.matcher(value).replaceAll("").replaceAll("\\p{Zs}", " ");
    String list = BRACKETS.matcher(bare).replaceAll("$1");
    for (String entry : list.split("[,\\r\\n]", -1)) {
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

  /** What stands in for rules that cannot be read. */
  static Masks hidingAll(String setting) {
    return new Masks(List.of(), List.of(new Rule("*", setting, "")), true);
  }

  /** Whether these masking rules lift the guard on secret names. */
  static boolean lifts(String setting, String mask) {
    return !add(Masks.DEFAULT, setting, mask, HIDE, "").guardsNames();
  }
}
