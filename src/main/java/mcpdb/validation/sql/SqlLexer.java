package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;

/** Splits SQL into tokens as the engine will, and refuses text where the two could disagree. */
final class SqlLexer {
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xX][0-9a-fA-F_]++|0[bB][01_]++|0[oO][0-7_]++|[\\d_]*+(\\.[\\d_]*+)?([eE][+-]?\\d++)?");

  /**
   * Web pages and chats put these for spaces. Most engines would read them as letters, and SQLite
   * skips the last.
   */
  private static final String NON_BREAKING_SPACES = "\u00a0\u2007\u202f\u200b\ufeff";

  private static final String[] SYMBOLS = new String[128];

  static {
    Arrays.setAll(SYMBOLS, c -> String.valueOf((char) c));
  }

  private final String sql;
  private final Set<Lexical> dialect;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private SqlLexer(String sql, Set<Lexical> dialect) {
    this.sql = sql;
    this.dialect = dialect;
  }

  /** All tokens of the text, semicolons included. */
  static List<Token> tokens(String sql, Set<Lexical> dialect) {
    SqlLexer lexer = new SqlLexer(sql, dialect);
    int nul = sql.indexOf('\0');
    if (nul >= 0) {
      throw unclear(nul, "a NUL character", "Remove it.");
    }
    while (lexer.at < sql.length()) {
      lexer.next();
    }
    return lexer.tokens;
  }

  private void next() {
    char c = sql.charAt(at);
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f') {
      at++;
    } else if (startsLineComment(c)) {
      lineComment();
    } else if (c == '/' && peek(1) == '*') {
      blockComment();
    } else if (c == '\'') {
      quoted(Token.Type.STRING, at, '\'', has(Lexical.BACKSLASH_ESCAPES));
    } else if (c == '"') {
      quoted(
          has(Lexical.DOUBLE_QUOTED_STRINGS) ? Token.Type.STRING : Token.Type.QUOTED,
          at,
          '"',
          has(Lexical.BACKSLASH_ESCAPES));
    } else if (c == '`' && has(Lexical.BACKTICK_NAMES)) {
      quoted(Token.Type.QUOTED, at, '`', has(Lexical.BACKSLASH_ESCAPES_IN_NAMES));
    } else if (c == '[' && has(Lexical.BRACKET_NAMES)) {
      quoted(Token.Type.QUOTED, at, ']', false);
    } else if (c == '.'
        && isDigit(peek(1))
        && has(Lexical.NAME_AFTER_DOT)
        && last().type() == Token.Type.WORD
        && last().end() == at) {
      add(Token.Type.SYMBOL, ".", at, at + 1);
      word();
    } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
      number();
    } else if (has(Lexical.PARAMETERS) && "$@:#?".indexOf(c) >= 0) {
      throw unclear(at, "a parameter", "Write the value into the statement.");
    } else if (c == '$' && has(Lexical.DOLLAR_QUOTES)) {
      dollar();
    } else if (c == '@' && has(Lexical.AT_VARIABLES)) {
      int end = nameEnd(peek(1) == '@' ? at + 2 : at + 1);
      add(Token.Type.VARIABLE, sql.substring(at, end), at, end);
    } else if (isNamePart(c)) {
      word();
    } else if (c == '\\') {
      throw unclear(
          at,
          "a backslash outside quotes",
          "Commands such as \\dt belong to psql and other clients: call list_tables, describe_table or list_databases.");
    } else if (NON_BREAKING_SPACES.indexOf(c) >= 0) {
      throw unclear(at, "a non-breaking or invisible space", "Replace each with a plain space.");
    } else if (c < ' ' || c > '~') {
      throw unclear(
          at,
          String.format(Locale.ROOT, "the character U+%04X outside quotes", (int) c),
          "Use plain spaces and straight quotes.");
    } else {
      add(Token.Type.SYMBOL, SYMBOLS[c], at, at + 1);
    }
  }

  private boolean startsLineComment(char c) {
    return switch (c) {
      case '-' ->
          peek(1) == '-'
              && (!has(Lexical.DASH_COMMENTS_NEED_SPACE) || peek(2) <= ' ' || peek(2) == 0x7f);
      case '#' -> has(Lexical.HASH_COMMENTS);
      case '/' -> peek(1) == '/' && has(Lexical.SLASH_COMMENTS);
      default -> false;
    };
  }

  private void lineComment() {
    for (; at < sql.length() && sql.charAt(at) != '\n'; at++) {
      if (sql.charAt(at) == '\r' && peek(1) != '\n' && peek(1) != '\r' && at + 1 < sql.length()) {
        throw unclear(at, "a lone carriage return in a comment", "End the line with a line feed.");
      }
    }
  }

  private void blockComment() {
    int start = at;
    boolean executable = has(Lexical.EXECUTABLE_COMMENTS);
    if (executable && (peek(2) == '!' || (peek(2) == 'M' && peek(3) == '!'))) {
      throw ToolException.refused(
          "the server runs what is inside a /*! … */ comment. Write it as plain SQL, or remove it.");
    }
    // Anywhere else it is a comment, and as a token could split a phrase such as FOR UPDATE.
    boolean hint = executable && peek(2) == '+' && last().is("select");
    at += 2;
    for (int depth = 1; depth > 0; ) {
      if (at >= sql.length()) {
        throw unclear(start, "a comment that never ends", "Close it with */.");
      }
      if (peek(0) == '*' && peek(1) == '/') {
        depth--;
        at += 2;
      } else if (peek(0) == '/' && peek(1) == '*' && has(Lexical.NESTED_COMMENTS)) {
        depth++;
        at += 2;
      } else {
        at++;
      }
    }
    if (hint) {
      add(Token.Type.HINT, sql.substring(start + 3, at - 2), start, at);
    }
  }

  /**
   * Reads from the opening quote at the current position; the token starts at {@code start}, with
   * any prefix.
   */
  private void quoted(Token.Type type, int start, char close, boolean backslashes) {
    boolean doubles = close != ']' || has(Lexical.DOUBLED_BRACKET);
    int from = at + 1;
    for (at = from; at < sql.length(); at++) {
      char c = sql.charAt(at);
      if (c == '\\' && backslashes) {
        if (type == Token.Type.QUOTED && has(Lexical.BACKSLASH_ESCAPES_IN_NAMES)) {
          throw unclear(at, "a backslash in a quoted name", "Write the name's own characters.");
        }
        at++;
      } else if (c == close && doubles && peek(1) == close) {
        at++;
      } else if (c == close) {
        add(
            type,
            sql.substring(from, at).replace(SYMBOLS[close].repeat(2), SYMBOLS[close]),
            start,
            at + 1);
        return;
      }
    }
    throw unclear(start, "a quote that never ends", "Close it; a quote inside is written twice.");
  }

  private void dollar() {
    int end = at + 1;
    while (end < sql.length() && sql.charAt(end) != '$' && isNamePart(sql.charAt(end))) {
      end++;
    }
    if (peek(end - at) != '$') {
      add(Token.Type.SYMBOL, "$", at, at + 1);
      // The dot in $1.name selects a field, and is no part of the number.
      if (end > at && peek(end - at) == '.' && sql.substring(at, end).matches("\\d+")) {
        add(Token.Type.NUMBER, sql.substring(at, end), at, end);
      }
      return;
    }
    String tag = sql.substring(at, end + 1);
    int close = sql.indexOf(tag, end + 1);
    if (close < 0 || isDigit(peek(1)) || !tag.chars().allMatch(c -> c < 128)) {
      throw unclear(
          at,
          "a dollar quote that never ends or has an unusual tag",
          "Use $$…$$ or single quotes.");
    }
    add(Token.Type.STRING, sql.substring(end + 1, close), at, close + tag.length());
  }

  private void number() {
    int end = at;
    while (isDigit(peek(end - at))) {
      end++;
    }
    char after = peek(end - at);
    if (after == '.' || isNamePart(after)) {
      Matcher number = NUMBER.matcher(sql).region(at, sql.length());
      boolean whole = number.lookingAt() && number.group(1) == null && number.group(2) == null;
      end = number.end();
      // Engines disagree on whether 1.0into is one token or two.
      if (isNamePart(peek(end - at))) {
        if (!whole || !has(Lexical.DIGIT_NAMES)) {
          throw unclear(
              at, "a number that runs into a word", "Put a space between them, or quote the name.");
        }
        word();
        return;
      }
    }
    add(Token.Type.NUMBER, sql.substring(at, end), at, end);
  }

  private void word() {
    int start = at;
    int end = nameEnd(start);
    char[] letters = new char[end - start];
    for (int i = 0; i < letters.length; i++) {
      char c = sql.charAt(start + i);
      letters[i] = c >= 'A' && c <= 'Z' ? (char) (c + ('a' - 'A')) : c;
    }
    if (letters.length == 1 && has(Lexical.PREFIXED_ESCAPES)) {
      if (letters[0] == 'e' && peek(1) == '\'') {
        at++;
        quoted(Token.Type.STRING, start, '\'', true);
        return;
      }
      if (letters[0] == 'u' && peek(1) == '&' && peek(2) == '"') {
        throw unclear(at, "a name spelt with U&\"…\"", "Write the name's own characters.");
      }
    }
    add(Token.Type.WORD, new String(letters), start, end);
  }

  private void add(Token.Type type, String text, int start, int end) {
    Token last = last();
    // The second part would inherit the escapes of the first.
    if (type == Token.Type.STRING
        && last.type() == type
        && Character.toLowerCase(sql.charAt(last.start())) == 'e') {
      throw unclear(start, "a string that continues an E'…' string", "Join them with ||.");
    }
    int depth =
        switch (type == Token.Type.SYMBOL ? text : "") {
          case "(" -> last.depth() + 1;
          case ")" -> last.depth() - 1;
          case ";" -> 0;
          default -> last.depth();
        };
    tokens.add(new Token(type, text, start, end, depth));
    at = end;
  }

  private Token last() {
    return Token.at(tokens, tokens.size() - 1);
  }

  private int nameEnd(int from) {
    int end = from;
    while (end < sql.length() && isNamePart(sql.charAt(end))) {
      end++;
    }
    return end;
  }

  private boolean isNamePart(char c) {
    if (c < 128) {
      return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$';
    }

    return has(Lexical.ANY_CHARACTER_IN_NAMES)
        ? NON_BREAKING_SPACES.indexOf(c) < 0
        : Character.isLetterOrDigit(c);
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private char peek(int ahead) {
    return at + ahead < sql.length() ? sql.charAt(at + ahead) : '\0';
  }

  private boolean has(Lexical feature) {
    return dialect.contains(feature);
  }

  private static ToolException unclear(int position, String what, String remedy) {
    return ToolException.refused(
        what
            + " at character "
            + (position + 1)
            + " keeps the statement from being checked. "
            + remedy);
  }
}
