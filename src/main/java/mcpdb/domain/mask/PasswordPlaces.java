package mcpdb.domain.mask;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The places in which a password stands: after which words, and where in a URL or a list of
 * options.
 */
final class PasswordPlaces {
  /** How far back the words that lead to a password can start. */
  static final int REACH = 400;

  private static final String END = "\\s*+(?:[en]|_\\w++\\s*+)?\\z";
  private static final String METHOD = "\\s++(?:\\w++|'\\w*+')\\s++";

  /** A name, and what may stand between it and its value in SQL, in JSON or in a query document. */
  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)(?<![\\w$-])(?<name>[a-z_][\\w-]*+)(?:['\"`\\]]?\\s*+(?<operator>=[=>]?|:=?|<>|!=|\\bin\\s*+(?=\\())"
              + "(?:\\s*+\\{\\s*+['\"]?(?:\\$(?:eq|ne|in|nin|binary)|base64|value|query)['\"]?\\s*+:)*+\\s*+(?<list>[\\[(])?)?"
              + END);

  private static final int REACH_OF_NAME = 100;
  private static final List<String> ACCOUNT_WORDS = List.of("identified", "password", "using");

  /** The account and replication statements of MySQL and MariaDB, and their like elsewhere. */
  private static final Pattern ACCOUNT =
      Pattern.compile(
          "(?i)(?:\\bidentified(?:\\s++(?:with|via)"
              + METHOD
              + "|\\s++)(?:by(?:\\s++password)?|as|using)"
              + "|\\bset\\s++password(?:\\s++for[^=;]{1,300}+)?\\s*+=|password\\s*+\\(|\\b(?:via|with|or)"
              + METHOD
              + "using"
              + "|\\b(?:identified|set\\s++password)\\b[^;]*?\\b(?:replace|(?:via|or)"
              + METHOD
              + "as))"
              + END);

  /**
   * The password runs to the last @, because it may hold / and @. Digits before a path are a port.
   */
  private static final Pattern LOGIN =
      Pattern.compile(
          "://[^\\s:/'\"\\[]{0,200}+:(?!\\d{1,5}+[/?#,;])((?:(?!://|[?&;]\\w{1,40}+=[^@\\s]{0,200}+(?:\\s|\\z))[^\\s'\"]|['\"](?=[\\w@])){1,1000}?)@(?!(?:(?!://|[?&;][a-z_]{1,40}+=)[^\\s'\"@]|['\"](?=[\\w@])){0,1000}+@)");

  private static final Pattern HEADER_OR_HASH =
      Pattern.compile(
          "(?i)authorization:?\\s*+(?:basic|bearer|apikey)\\s++([\\w.~+/=-]++)|\\bidentified\\s++(?:with"
              + METHOD
              + ")?(?:by|as)\\s++(0x\\p{XDigit}++)");
  private static final Pattern OPTION =
      Pattern.compile("(?<![\\w.-])[.-]*+(?:[\\w-]++\\.++)*+(?<name>[\\w-]++)(?<equals> ?= ?)");
  private static final Pattern AFTER_OPTION = Pattern.compile("(?:;\\s*+|\\w ?= ?[^\\s,]++ ++)\\z");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?:\\?\\d*+|\\$\\d++|[:@][a-z_]\\w*+|%s)(?![^\\s,;)])");
  private static final Pattern QUERY_VALUE =
      Pattern.compile("(?:[^\\s&'\"…,)]|['\"](?=\\w)|[,)](?![\\s,.;)]|\\z))++");

  /** A separator belongs to the value unless another option or nothing follows it. */
  private static final Pattern OPTION_VALUE =
      Pattern.compile(
          "\\{(?:[^}]|}}){0,500}+}|(?![,;&>=]|\\\\['\"])(?:[^\\s,;&'\"…)}]|['\"](?=\\w)|[,;&](?![A-Za-z_][\\w .-]{0,40}+=|[\\s'\"]|\\z)|[)}](?![\\s,.;)}'\"]|\\z))++");

  private static final Pattern SQL = Pattern.compile("(?i)\\b(?:select|update|where|join)\\b");
  private static final Pattern BEFORE_COLUMN =
      Pattern.compile(
          "(?i)(?:\\b(?:select|where|on|and|or|not|when|then|else|having|set|by)|[,(.])\\s*+\\z");

  /** What the words before a literal say of it. */
  enum Lead {
    NONE,
    PASSWORD,
    /** It is a password, and so are the others of its list. */
    PASSWORDS
  }

  private PasswordPlaces() {}

  /** {@code before} is the text that ends at the literal's opening quote. */
  static Lead lead(String before, char quote, String value) {
    if (CredentialNames.hasAny(before, ACCOUNT_WORDS) && ACCOUNT.matcher(before).find()) {
      return Lead.PASSWORD;
    }
    Matcher named =
        NAMED.matcher(before).region(Math.max(0, before.length() - REACH_OF_NAME), before.length());
    while (named.find()) {
      // Without an operator, a name in double quotes is an alias.
      if ((named.group("operator") != null || quote != '"')
          && CredentialNames.holdsSecret(named.group("name"), value)) {
        return named.group("list") == null ? Lead.PASSWORD : Lead.PASSWORDS;
      }
    }
    return Lead.NONE;
  }

  /** Where the text turns out to be SQL, in which {@code a.token=b.token} compares two columns. */
  static int startOfSql(String text) {
    Matcher sql = SQL.matcher(text);
    return sql.find() ? sql.start() : text.length();
  }

  /** Adds the passwords that stand without quotes in a stretch of the text. */
  static void findBare(String text, int from, int to, int startOfSql, List<Quoting.Span> found) {
    for (Pattern place : List.of(LOGIN, HEADER_OR_HASH)) {
      for (Matcher match = place.matcher(text).region(from, to); match.find(); ) {
        int group = match.start(1) < 0 ? 2 : 1;
        found.add(new Quoting.Span(match.start(group), match.end(group)));
      }
    }
    Matcher option = OPTION.matcher(text).region(from, to);
    while (option.find()) {
      String name = option.group("name");
      if (!CredentialNames.namesSecret(name)
          || PLACEHOLDER.matcher(text).region(option.end(), to).lookingAt()) {
        continue;
      }
      String before = text.substring(Math.max(0, option.start() - 100), option.start());
      boolean compares = option.start() > startOfSql && BEFORE_COLUMN.matcher(before).find();
      boolean spaced =
          option.group("equals").length() > 1
              && (option.start() > startOfSql
                  || option.group("equals").equals("= ")
                  || !AFTER_OPTION.matcher(before).find());
      Matcher value =
          (before.endsWith("?") || before.endsWith("&") ? QUERY_VALUE : OPTION_VALUE)
              .matcher(text)
              .region(option.end(), to);
      if (!compares && !spaced && value.lookingAt()) {
        found.add(new Quoting.Span(value.start(), value.end()));
        option.region(value.end(), to);
      }
    }
  }
}
