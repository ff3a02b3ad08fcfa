package mcpdb.domain.mask;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.target.Secrets;

/**
 * Masks the passwords inside one connection string, statement or definition. Only the password
 * itself is replaced.
 */
public final class Passwords {
  private static final Pattern ANY =
      Pattern.compile("(?i)pass|pwd|secret|identified|://|key|token");
  private static final String NAME =
      "(?:password|passwd|passphrase|pwd|secret|secret_?access_?key|api_?key|token)";
  private static final String LEAD =
      "(?:"
          + NAME
          + "\"?\\s*+[=(]?|identified(?:\\s++(?:with|via)\\s++'?\\w++'?)?\\s++(?:by(?:\\s++password)?|as|using))\\s*+";

  /** The further places in the account and replication statements of MySQL and MariaDB. */
  private static final String ACCOUNT_LEAD =
      "(?:set\\s++password(?:\\s++for(?:'[^']{0,300}+'|[^=']){1,300}+)?\\s*+=|password\\s*+\\("
          + "|(?:master|source)_password\\s*+=|\\b(?:via|with|or)\\s++\\w++\\s++using)\\s*+";

  /** Words that lead to a password only later in such a statement. */
  private static final String LATER_LEAD =
      "\\b(?:identified|set\\s++password)\\b.{0,1200}?\\b(?:replace|(?:via|or)\\s++\\w++\\s++as)\\s*+";

  private static final String SINGLE_QUOTED = "'((?:[^'\\\\]|''|\\\\.){1,1000}+)";
  private static final String DOUBLE_QUOTED = "\"((?:[^\"\\\\]|\"\"|\\\\.){1,1000}+)";

  /** Each has the password as its first group. A text that is cut short may end inside one. */
  private static final List<Pattern> PLACES =
      Stream.of(
              // Up to the last @, because a password may hold / and @.
              "://[^\\s:/'\"]{0,200}+:([^\\s'\"]{1,1000})@",
              // A value in quotes, in a connection string that is itself in quotes.
              NAME + "\\s*+=\\s*+(?:''|\\\\')(?![',)\\s])((?:(?!''|\\\\').){1,1000}+)",
              // A word that ends a text in quotes is followed by that text's closing quote.
              LEAD + "[EN]?'(?![,;)]|\\s|::|$)(?!'\\*\\*\\*)((?:[^'\\\\]|''|\\\\.){1,1000}+)",
              ACCOUNT_LEAD + SINGLE_QUOTED,
              ACCOUNT_LEAD + DOUBLE_QUOTED,
              LATER_LEAD + SINGLE_QUOTED,
              LATER_LEAD + DOUBLE_QUOTED,
              LEAD + "\\$\\w{0,30}+\\$((?:[^$]|\\$(?!\\w{0,30}+\\$)){1,1000}+)",
              "identified(?:\\s++with\\s++'?\\w++'?)?\\s++(?:by|as)\\s++(0x\\p{XDigit}++|\"[^\"]++\")",
              NAME
                  + "=(\\{(?:[^}]|}}){0,500}+}|(?![$?:@][\\w]*+(?:[\\s,)]|$))[^\\s&;,\"'\\\\][^\\s&;\"']*+)")
          .map(place -> Pattern.compile("(?is)" + place))
          .toList();

  private Passwords() {}

  public static String mask(String text) {
    String masked = text;
    if (ANY.matcher(text).find()) {
      for (Pattern place : PLACES) {
        String before = masked;
        masked =
            place
                .matcher(before)
                .replaceAll(
                    found ->
                        Matcher.quoteReplacement(
                            before.substring(found.start(), found.start(1))
                                + Secrets.MASK
                                + before.substring(found.end(1), found.end())));
      }
    }
    return masked;
  }
}
