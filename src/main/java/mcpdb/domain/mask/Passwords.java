package mcpdb.domain.mask;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.target.Secrets;

/**
 * Masks the passwords inside one statement, definition, connection string, JSON value or message.
 * The text is read by its tokens, and each literal is read again as a text of its own, so a mask
 * never runs past the end of a literal. Only the password itself is replaced.
 */
public final class Passwords {
  /** A text without any of these needs no closer look. */
  private static final List<String> HINTS =
      List.of(
          "pass",
          "pwd",
          "secret",
          "identified",
          "://",
          "key",
          "token",
          "otp",
          "credential",
          "auth",
          "cookie",
          "@tcp",
          "@unix(",
          "jdbc:oracle",
          "signature");

  private static final Pattern NAME = Pattern.compile("[\\w$.-]{1,64}");
  private static final Pattern NEXT_IN_LIST = Pattern.compile("(?:::[\\w ]++)?+\\s*+,\\s*+[NEne]?");
  private static final int MAX_DEPTH = 6;

  private static final Pattern ANY_QUOTE =
      Pattern.compile("\\\\['\"]|''(?=[^',;)\\s])|['\"]|\\$\\w{0,30}+\\$");

  /**
   * What a text in quotes is followed by, where its closing quote is mistaken for an opening one.
   */
  private static final Pattern BETWEEN_LITERALS =
      Pattern.compile("(?s)(?:[,;)\\s]|::).*|(?=.*\\s).*[;()=].*");

  private final String text;
  private final int depth;
  private final int startOfSql;
  private final List<Quoting.Span> found = new ArrayList<>();

  private final Consumer<String> secrets;

  private Passwords(String text, int depth, Consumer<String> secrets) {
    this.secrets = secrets;
    this.text = text;
    this.depth = depth;
    this.startOfSql = PasswordPlaces.startOfSql(text);
  }

  public static String mask(String text) {
    return mask(text, secret -> {});
  }

  /** Also hands over each password that it masks, with and without its escapes. */
  public static String mask(String text, Consumer<String> secrets) {
    List<Quoting.Span> spans = find(text, 0, secrets);
    if (spans.isEmpty()) {
      return text;
    }
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    for (Quoting.Span span : spans) {
      masked.append(text, copied, span.start()).append(Secrets.MASK);
      copied = span.end();
    }
    return masked.append(text, copied, text.length()).toString();
  }

  /** In order, and apart. */
  private static List<Quoting.Span> find(String text, int depth, Consumer<String> secrets) {
    if (!CredentialNames.hasAny(text, HINTS)) {
      return List.of();
    }
    Passwords search = new Passwords(text, depth, secrets);
    (depth < MAX_DEPTH ? Quoting.pieces(text) : Optional.<List<Quoting.Piece>>empty())
        .ifPresentOrElse(search::inTokens, search::inProse);
    search.found.sort(Comparator.comparingInt(Quoting.Span::start));
    List<Quoting.Span> apart = new ArrayList<>();
    for (Quoting.Span span : search.found) {
      int last = apart.size() - 1;
      if (last >= 0 && span.start() <= apart.get(last).end()) {
        apart.set(
            last,
            new Quoting.Span(apart.get(last).start(), Math.max(span.end(), apart.get(last).end())));
      } else {
        apart.add(span);
      }
    }
    apart.forEach(span -> secrets.accept(text.substring(span.start(), span.end())));
    return apart;
  }

  private void inTokens(List<Quoting.Piece> pieces) {
    // The text so far, in which no comment or literal can pose as the words before a password.
    StringBuilder outline = new StringBuilder();
    InsertedRows rows = new InsertedRows(outline);
    int lastHint = -PasswordPlaces.REACH;
    int at = 0;
    boolean inList = false;
    for (Quoting.Piece piece : pieces) {
      String code = text.substring(at, piece.whole().start());
      if (CredentialNames.hasAny(code, HINTS)) {
        PasswordPlaces.findBare(text, at, piece.whole().start(), startOfSql, found);
        lastHint = outline.length() + code.length();
      }
      outline.append(code);
      at = piece.whole().end();
      String value = piece.value(text);
      inList = inList && NEXT_IN_LIST.matcher(code).matches();
      PasswordPlaces.Lead lead =
          !isValue(piece, value)
              ? PasswordPlaces.Lead.NONE
              : inList
                  ? PasswordPlaces.Lead.PASSWORDS
                  : outline.length() - lastHint < PasswordPlaces.REACH
                      ? PasswordPlaces.lead(
                          outline.substring(Math.max(0, outline.length() - PasswordPlaces.REACH)),
                          piece.quote(),
                          value)
                      : PasswordPlaces.Lead.NONE;
      if (lead == PasswordPlaces.Lead.NONE
          && isValue(piece, value)
          && (PasswordPlaces.precedesName(text, piece, value)
              || isInserted(rows.assignment(), piece, value))) {
        lead = PasswordPlaces.Lead.PASSWORD;
      }
      inList = lead == PasswordPlaces.Lead.PASSWORDS;
      if (lead == PasswordPlaces.Lead.NONE) {
        found.addAll(piece.locate(text, find(value, depth + 1, secrets)));
      } else {
        found.add(piece.content());
        secrets.accept(value);
      }
      String name = lead == PasswordPlaces.Lead.NONE && NAME.matcher(value).matches() ? value : "";
      outline.append(piece.quote() == Quoting.COMMENT ? " " : "'" + name + "'");
      if (CredentialNames.hasAny(name, HINTS) && CredentialNames.mayHoldSecret(name)) {
        lastHint = outline.length();
      }
    }
    PasswordPlaces.findBare(text, at, text.length(), startOfSql, found);
  }

  /**
   * Comments, the names of tables and columns, and a query document's references to fields are not.
   */
  private boolean isValue(Quoting.Piece piece, String value) {
    return piece.quote() != Quoting.COMMENT
        && piece.quote() != '`'
        && !value.isEmpty()
        && !(piece.quote() == '"'
            && text.startsWith(".", piece.whole().end())
            && NAME.matcher(value).matches()
            && piece.whole().start() > startOfSql)
        && !(value.startsWith("$") && value.matches("\\$[a-z_.]++"));
  }

  /**
   * Where quotes do not pair up, only one that follows the words before a password opens a literal.
   */
  private void inProse() {
    PasswordPlaces.findBare(text, 0, text.length(), startOfSql, found);
    Matcher quote = ANY_QUOTE.matcher(text);
    for (int at = 0; quote.find(at); ) {
      at = quote.end();
      String before =
          text.substring(Math.max(0, quote.start() - PasswordPlaces.REACH), quote.start());
      if (!CredentialNames.hasAny(before, HINTS)) {
        continue;
      }
      String opener = quote.group();
      int end = literalEnd(quote.start(), opener);
      String value = text.substring(at, end);
      // A word that ends a text in quotes touches that text's closing quote.
      boolean closes =
          !before.stripTrailing().matches("(?s).*[=:(]")
              && BETWEEN_LITERALS.matcher(value).matches();
      if (!value.isEmpty()
          && !closes
          && PasswordPlaces.lead(
                  before.replace("\\", ""), opener.charAt(opener.length() - 1), value)
              != PasswordPlaces.Lead.NONE) {
        found.add(new Quoting.Span(at, end));
        at = Math.min(text.length(), end + opener.length());
      }
    }
  }

  /** A text that is cut short may end inside the literal. */
  private int literalEnd(int start, String opener) {
    int from = start + opener.length();
    String rest = text.substring(from, Math.min(text.length(), from + 4000));
    for (int i = 0; i < rest.length(); i++) {
      if (opener.length() == 1
          && (rest.charAt(i) == '\\' || rest.startsWith(opener + opener, i))
          && !(rest.startsWith(opener, i) && Quoting.endsToken(rest, i + 2))) {
        i++;
      } else if (rest.startsWith(opener, i)
          || rest.charAt(i) == '\n'
          || rest.startsWith("…[+", i)) {
        return from + i;
      }
    }
    return from + rest.length();
  }

  private static boolean isInserted(String assignment, Quoting.Piece piece, String value) {
    return CredentialNames.hasAny(assignment, HINTS)
        && PasswordPlaces.lead(assignment, piece.quote(), value) != PasswordPlaces.Lead.NONE;
  }
}
