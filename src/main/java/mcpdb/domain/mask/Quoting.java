package mcpdb.domain.mask;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the literals and comments of a text whose language is not known: SQL of any dialect, JSON,
 * or a connection string.
 */
final class Quoting {
  /** A stretch of a text. */
  record Span(int start, int end) {}

  /**
   * A literal, a quoted name or a comment.
   *
   * @param whole with its delimiters
   * @param quote its delimiter; {@link #COMMENT} for a comment
   * @param escapes whether a backslash in it starts an escape
   */
  record Piece(Span whole, Span content, char quote, boolean escapes) {
    /** The content without its escapes. */
    String value(String text) {
      StringBuilder value = new StringBuilder();
      for (int at = content.start(); at < content.end(); ) {
        int width = width(text, at);
        char last = text.charAt(at + width - 1);
        value.append(
            width == 6
                ? (char) Integer.parseInt(text, at + 2, at + 6, 16)
                : width == 2 && "nrt".indexOf(last) >= 0
                    ? "\n\r\t".charAt("nrt".indexOf(last))
                    : last);
        at += width;
      }
      return value.toString();
    }

    /** Where spans of the {@link #value}, in order and apart, stand in the text. */
    List<Span> locate(String text, List<Span> inValue) {
      List<Span> spans = new ArrayList<>();
      int at = content.start();
      int passed = 0;
      for (Span span : inValue) {
        int start = skip(text, at, span.start() - passed);
        at = skip(text, start, span.end() - span.start());
        passed = span.end();
        spans.add(new Span(start, at));
      }
      return spans;
    }

    private int skip(String text, int from, int characters) {
      int at = from;
      for (int i = 0; i < characters; i++) {
        at += width(text, at);
      }
      return at;
    }

    /** How many characters of the text spell the one that starts here. */
    private int width(String text, int at) {
      char c = text.charAt(at);
      if (c == '\\' && escapes) {
        return text.charAt(at + 1) == 'u'
                && CODE_UNIT.matcher(text).region(at, content.end()).lookingAt()
            ? 6
            : 2;
      }
      return c == quote && (c == '\'' || c == '"') ? 2 : 1;
    }
  }

  static final char COMMENT = '-';
  private static final Pattern CODE_UNIT = Pattern.compile("\\\\u\\p{XDigit}{4}");
  private static final Pattern OPENING =
      Pattern.compile(
          "['\"`]|(?<![\\w$])\\$(?:[A-Za-z_]\\w{0,30}+)?\\$|(?<![^\\s;,()'])(?:--|/\\*)");

  private Quoting() {}

  /**
   * Dialects differ on backslashes, so both readings are tried. Empty if the quotes pair up in
   * neither, as in prose with an apostrophe or a statement that was cut short.
   */
  static Optional<List<Piece>> pieces(String text) {
    return pieces(text, false).or(() -> pieces(text, true));
  }

  private static Optional<List<Piece>> pieces(String text, boolean backslashes) {
    List<Piece> pieces = new ArrayList<>();
    Matcher opening = OPENING.matcher(text);
    for (int at = 0; opening.find(at); ) {
      Piece piece = piece(text, opening.start(), opening.group(), backslashes);
      if (piece == null || (piece.quote() != COMMENT && !endsToken(text, piece.whole().end()))) {
        return Optional.empty();
      }
      pieces.add(piece);
      at = piece.whole().end();
    }
    return Optional.of(pieces);
  }

  /** What follows a closing quote. Anything else suggests that the quote really opens a literal. */
  static boolean endsToken(String text, int at) {
    return at == text.length()
        || Character.isWhitespace(text.charAt(at))
        || ",;:.()[]}|=<>+-*/@".indexOf(text.charAt(at)) >= 0
        || text.startsWith("!=", at);
  }

  /** The piece that this delimiter opens; null if nothing closes it. */
  static @Nullable Piece piece(String text, int start, String opener, boolean backslashes) {
    int from = start + opener.length();
    char quote = opener.charAt(0);
    if (quote == '\'' || quote == '"') {
      boolean escapes = backslashes || quote == '"' || isEscapeString(text, start);
      for (int at = from; at < text.length(); at++) {
        char c = text.charAt(at);
        if ((c == '\\' && escapes) || (c == quote && text.startsWith(opener, at + 1))) {
          at++;
        } else if (c == quote) {
          return new Piece(new Span(start, at + 1), new Span(from, at), quote, escapes);
        }
      }
      return null;
    }
    boolean comment = quote == '-' || quote == '/';
    String closer = quote == '-' ? "\n" : quote == '/' ? "*/" : opener;
    int end = text.indexOf(closer, from);
    if (end < 0) {
      return comment
          ? new Piece(new Span(start, text.length()), new Span(from, text.length()), COMMENT, false)
          : null;
    }
    return new Piece(
        new Span(start, end + closer.length()),
        new Span(from, end),
        comment ? COMMENT : quote,
        false);
  }

  private static boolean isEscapeString(String text, int quote) {
    return text.regionMatches(true, quote - 1, "e", 0, 1)
        && (quote < 2 || !Character.isLetterOrDigit(text.charAt(quote - 2)));
  }
}
