package mcpdb.domain.mask;

import static java.util.Objects.requireNonNullElse;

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

  /** The punctuation of Chinese and Japanese, which ends a word with no space after it. */
  private static final String STOPS = "，。；、（）「」";

  private static final String METHOD = "\\s++(?:\\w++|'\\w*+')\\s++";

  /**
   * What passes a password on or hashes it. The text in another function, as in {@code
   * current_setting('app.key')}, is no password.
   */
  private static final String WRAPPER =
      "(?:(?:\\w++\\.)?(?:crypt|md5|sha\\d*+|digest|hmac|lower|upper|trim|encode|decode|hex|unhex|cast|any|all)\\s*+\\(|hashbytes\\s*+\\(\\s*+'\\w*+'\\s*+,|array\\s*+\\[|binary\\b|\\()\\s*+";

  private static final String CAST =
      "::\\s*+\\w++(?: varying)?+|as\\s++\\w++(?:\\(\\w++\\))?+(?=\\s*+\\))";
  private static final String EQUALS = "<=>|==?+(?!>)|<>|!=";

  /** A name, and what may stand between it and its value in SQL, in JSON or in a query document. */
  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)(?<![\\w$-])(?<name>[a-z_][\\w-]*+)(?:['\"`\\]]?\\s*+(?<operator>=>|:=?)"
              + "(?:\\s*+\\{\\s*+['\"]?(?:\\$(?:eq|ne|in|nin|binary|regex)|base64|value|query)['\"]?\\s*+:)*+\\s*+(?<list>[\\[(])?)?"
              + END);

  /** A column, perhaps in a cast or a function, that is compared with the value or set to it. */
  private static final Pattern COMPARED =
      Pattern.compile(
          "(?i)(?<![\\w$-])(?<name>[a-z_][\\w-]*+)['\"`\\]]?(?:\\s*+(?:"
              + CAST
              + "|\\)|,\\s*+''\\s*+\\))){0,6}+\\s*+(?:"
              + EQUALS
              + "|\\bis\\s++(?:not\\s++)?distinct\\s++from|(?:not\\s++)?\\bin(?=\\s*+\\()|(?<like>(?:not\\s++)?\\bi?like|!?~~\\*?))\\s*+(?<wrappers>(?:"
              + WRAPPER
              + "){0,6}+\\[?)"
              + END);

  /** The result of such a function tells of a password, but is none. */
  private static final Pattern IN_MEASURE =
      Pattern.compile("(?i)(?:length|\\blen|typeof|_type|count|valid)\\s*+\\(++[\\w.'\"`\\[]*+\\z");

  private static final Pattern OPENS_LIST = Pattern.compile("(?i)\\(\\s*+|.*\\[\\s*+");

  /** A pattern that asks for a kind of value, as {@code $2b$%} and {@code sk_%} do. */
  private static final Pattern KIND_OF_VALUE =
      Pattern.compile("(?s)\\$[\\w$]{0,10}+%|[^\\p{L}\\d]*+(?:[\\p{L}\\d][^\\p{L}\\d]*+){0,3}+");

  private static final String OPERANDS = "\\$(?:eq|ne|in)['\"]?\\s*+:\\s*+\\[\\s*+";
  private static final String FIELD = "['\"]\\$(?<name>[\\w.]++)['\"]";
  private static final Pattern AFTER_FIELD =
      Pattern.compile(
          OPERANDS
              + FIELD
              + "\\s*+,\\s*+(?:\\{\\s*+['\"]?\\$(?:literal|const)['\"]?\\s*+:\\s*+)?(?<list>\\[)?\\s*+\\z");
  private static final Pattern FIRST_OPERAND = Pattern.compile(OPERANDS + "\\z");
  private static final Pattern THEN_FIELD = Pattern.compile("\\s*+,\\s*+" + FIELD);

  /** The rest of a comparison that starts with the value. */
  private static final Pattern THEN_COLUMN =
      Pattern.compile(
          "(?i)(?:"
              + CAST
              + ")?+(?<closed>(?:\\s*+,\\s*+[\\w.]++)?+(?:\\s*+\\)){1,6}+)?+\\s*+(?:"
              + EQUALS
              + ")\\s*+(?:"
              + WRAPPER
              + "){0,6}+(?:[\\w\"`\\[\\]]++\\.){0,3}+[\"`\\[]?(?<name>\\w++)(?!\\s*+\\()");

  private static final Pattern IN_WRAPPER =
      Pattern.compile("(?i)(?<![\\w.])(?=\\w)" + WRAPPER + "\\z");
  private static final int REACH_OF_NAME = 120;
  private static final List<String> ACCOUNT_WORDS = List.of("identified", "password", "using");

  /** The account and replication statements of MySQL and MariaDB, and their like elsewhere. */
  private static final Pattern ACCOUNT =
      Pattern.compile(
          "(?i)(?:\\bidentified(?:\\s++(?:with|via)"
              + METHOD
              + "|\\s++)(?:by(?:\\s++password)?|as|using)"
              + "|\\b(?:alter|create)\\s++(?:role|user|login)\\b[^;]*?\\bpassword"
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
          "://(?!(?:[\\w-]++\\.[\\w.-]++|localhost):\\d{1,5}+[)>\\]|\\P{ASCII}])[^\\s:/,'\"\\["
              + STOPS
              + "]{0,200}+:(?!\\d{1,5}+[/?#,;"
              + STOPS
              + "])"
              + "((?:(?!://|[?&;]\\w{1,40}+=[^@\\s]{0,200}+(?:\\s|\\z))[^\\s'\"]|['\"](?=[\\w@])){1,1000}?)@(?!(?:(?!://|[?&;][a-z_]{1,40}+=)[^\\s'\"@"
              + STOPS
              + "]|['\"](?=[\\w@])){0,1000}+@)");

  /** In each, the first group is the password. */
  private static final List<Pattern> BARE =
      List.of(
          LOGIN,
          Pattern.compile("(?i)authorization:?\\s*+(?:basic|bearer|apikey)\\s++([\\w.~+/=-]++)"),
          Pattern.compile(
              "(?i)\\bidentified\\s++(?:with" + METHOD + ")?(?:by|as)\\s++(0x\\p{XDigit}++)"),
          Pattern.compile("(?<![\\w.-])[\\w.-]{1,64}+:(?!//)(\\S{1,200}?)@(?:tcp[46]?|unix)\\("),
          Pattern.compile("(?i)\\bjdbc:oracle:\\w++:[^\\s/@]{1,128}+/([^\\s,;]{1,200})@"),
          // With a number, AccountKey is a warehouse's column.
          Pattern.compile(
              "(?i)(?:^|;) ?(?:AccountKey|SharedAccessSignature)=(?!\\d++(?![\\w+/=]))([^\\s;'\""
                  + STOPS
                  + "]++)"));

  private static final Pattern LABELLED =
      Pattern.compile(
          "(?i)(?<![\\w-])(?:(?<header>x-[\\w-]++): *+|(?<name>[\\w-]++): ++)(?:bearer ++)?+(?<value>[^\\s'\",;(){}\\[\\]…"
              + STOPS
              + "]++)(?<last> *+(?:[\\r\\n'\",;"
              + STOPS
              + "]|\\z))?");
  private static final Pattern NO_WORD = Pattern.compile("(?=.*\\d)(?=.*[A-Za-z]).{6,}");
  private static final Pattern COOKIES = Pattern.compile("(?i)\\bcookie: *+");
  private static final Pattern COOKIE =
      Pattern.compile("([\\w.-]++)=([^\\s;,'\"" + STOPS + "]*+)(?:; *+)?");
  private static final Pattern LOGIN_COOKIE =
      Pattern.compile("(?i)sess|sid$|auth|token|jwt|[cx]srf|remember|login");

  /** What stands for a password in a search for passwords, with LIKE or a regular expression. */
  private static final Pattern WILDCARD =
      Pattern.compile("(?s)[%_*]++|\\(?(?:\\.[*+]\\??|\\\\[wS][*+]|\\[\\^.*)\\)?\\$?");

  private static final Pattern OPTION =
      Pattern.compile("(?<![\\w.-])[.-]*+(?:[\\w-]++\\.++)*+(?<name>[\\w-]++)(?<equals> ?= ?)");
  private static final Pattern AFTER_OPTION = Pattern.compile("(?:;\\s*+|\\w ?= ?[^\\s,]++ ++)\\z");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?:\\?\\d*+|\\$\\d++|[:@][a-z_]\\w*+|%s)(?![^\\s,;)])");
  private static final Pattern QUERY_VALUE =
      Pattern.compile("(?:[^\\s&'\"…,)" + STOPS + "]|['\"](?=\\w)|[,)](?![\\s,.;)]|\\z))++");

  /** A separator belongs to the value unless another option or nothing follows it. */
  private static final Pattern OPTION_VALUE =
      Pattern.compile(
          "\\{(?:[^}]|}}){0,500}+}|(?![,;&>=]|\\\\['\"])(?:[^\\s,;&'\"…)}"
              + STOPS
              + "]|['\"](?=\\w)|[,;&](?![A-Za-z_][\\w .-]{0,40}+=|[\\s'\"]|\\z)|[)}](?![\\s,.;)}'\"]|\\z))++");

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

    int from = Math.max(0, before.length() - REACH_OF_NAME);
    for (Matcher named = NAMED.matcher(before).region(from, before.length()); named.find(); ) {
      // Without an operator, a name in double quotes is an alias.
      if ((named.group("operator") != null || quote != '"')
          && CredentialNames.holdsSecret(named.group("name"), value)) {
        return named.group("list") == null ? Lead.PASSWORD : Lead.PASSWORDS;
      }
    }
    for (Matcher compared = COMPARED.matcher(before).region(from, before.length());
        compared.find(); ) {
      if (CredentialNames.holdsSecret(compared.group("name"), value)
          && !IN_MEASURE.matcher(before).region(from, compared.start()).find()
          && (compared.group("like") == null || !KIND_OF_VALUE.matcher(value).matches())) {
        return OPENS_LIST.matcher(compared.group("wrappers")).matches()
            ? Lead.PASSWORDS
            : Lead.PASSWORD;
      }
    }
    Matcher field = AFTER_FIELD.matcher(before);
    if (field.find() && CredentialNames.holdsSecret(field.group("name"), value)) {
      return field.group("list") == null ? Lead.PASSWORD : Lead.PASSWORDS;
    }
    return Lead.NONE;
  }

  /** Whether the literal is the first half of a comparison with a credential. */
  static boolean precedesName(String text, Quoting.Piece literal, String value) {
    int start = literal.whole().start();
    String before = text.substring(Math.max(0, start - 40), start);
    Matcher field = THEN_FIELD.matcher(text).region(literal.whole().end(), text.length());
    if (field.lookingAt()) {
      return FIRST_OPERAND.matcher(before).find()
          && CredentialNames.holdsSecret(field.group("name"), value);
    }
    Matcher column = THEN_COLUMN.matcher(text).region(literal.whole().end(), text.length());
    // In double quotes it is a column, and after an arrow a member of one.
    return literal.quote() != '"'
        && column.lookingAt()
        && !before.stripTrailing().endsWith(">")
        && (column.group("closed") == null || IN_WRAPPER.matcher(before).find())
        && CredentialNames.holdsSecret(column.group("name"), value);
  }

  /** Where the text turns out to be SQL, in which {@code a.token=b.token} compares two columns. */
  static int startOfSql(String text) {
    Matcher sql = SQL.matcher(text);
    return sql.find() ? sql.start() : text.length();
  }

  /** Adds the passwords that stand without quotes in a stretch of the text. */
  static void findBare(String text, int from, int to, int startOfSql, List<Quoting.Span> found) {

    for (Pattern place : BARE) {
      for (Matcher match = place.matcher(text).region(from, to); match.find(); ) {
        add(text, match.start(1), match.end(1), found);
      }
    }
    findHeaders(text, from, to, found);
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
        add(text, value.start(), value.end(), found);
        option.region(value.end(), to);
      }
    }
  }

  /** A label in prose is followed by words, so there the value has to look like a password. */
  private static void findHeaders(String text, int from, int to, List<Quoting.Span> found) {
    Matcher label = LABELLED.matcher(text).region(from, to);
    while (label.find()) {
      String name = requireNonNullElse(label.group("header"), label.group("name"));
      String value = label.group("value");
      boolean header = label.group("header") != null || name.matches("(?i).+-(?:key|token)");
      if (CredentialNames.holdsSecret(name, value)
          && !name.equalsIgnoreCase("cookie")
          && ((header && label.group("last") != null) || NO_WORD.matcher(value).matches())) {
        add(text, label.start("value"), label.end("value"), found);
      } else if (value.endsWith(":")) {
        label.region(label.start("value"), to);
      }
    }
    for (Matcher header = COOKIES.matcher(text).region(from, to); header.find(); ) {
      Matcher cookie = COOKIE.matcher(text);
      for (int at = header.end(); cookie.region(at, to).lookingAt(); at = cookie.end()) {
        if (LOGIN_COOKIE.matcher(cookie.group(1)).find()) {
          add(text, cookie.start(2), cookie.end(2), found);
        }
      }
    }
  }

  private static void add(String text, int start, int end, List<Quoting.Span> found) {
    if (start < end && !WILDCARD.matcher(text).region(start, end).matches()) {
      boolean endsPattern = end == text.length() && text.startsWith("%") && text.endsWith("%");
      found.add(new Quoting.Span(start, endsPattern ? end - 1 : end));
    }
  }
}
