package mcpdb.validation.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * One token and its place in the text.
 *
 * @param text a word with its ASCII letters in lower case, a quoted name or a string without its
 *     quotes (escapes other than a doubled quote are left in), or anything else as written
 * @param depth how many parentheses of its statement are open after it; negative after a stray
 *     closing one
 */
public record Token(Type type, String text, int start, int end, int depth) {
  /** Stands before the first token and after the last. */
  public static final Token NONE = new Token(Type.SYMBOL, "", 0, 0, 0);

  /** The kinds of token. Comments and white space make none. */
  public enum Type {
    WORD,
    QUOTED,
    STRING,
    NUMBER,
    VARIABLE,
    HINT,
    SYMBOL
  }

  /** The token at an index, or {@link #NONE} outside the list. */
  public static Token at(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : NONE;
  }

  /** The index of the first token from {@code start} on that is no opening parenthesis. */
  public static int pastParentheses(List<Token> tokens, int start) {
    int index = start;
    while (at(tokens, index).is("(")) {
      index++;
    }
    return index;
  }

  /** The index of the parenthesis that closes the one at or around {@code start}, or the size. */
  public static int closing(List<Token> tokens, int start) {
    int index = start;
    while (index < tokens.size() && tokens.get(index).depth() >= tokens.get(start).depth()) {
      index++;
    }
    return Math.min(index, tokens.size());
  }

  /**
   * The index just past the dotted name that starts here. A part may be left out, as in {@code
   * shop..t}.
   */
  public static int pastName(List<Token> tokens, int start) {
    int end = start + 1;
    while (at(tokens, end).is(".")) {
      end += at(tokens, end + 1).isName() ? 2 : 1;
    }
    return end;
  }

  /** Its text in lower case, even if it is quoted. */
  public String folded() {
    return text.toLowerCase(Locale.ROOT);
  }

  /** Whether this is the given keyword or symbol, and not a quoted text that spells it. */
  public boolean is(String wordOrSymbol) {
    return isBare() && text.equals(wordOrSymbol);
  }

  public boolean isAny(Set<String> wordsOrSymbols) {
    return isBare() && wordsOrSymbols.contains(text);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED;
  }

  private boolean isBare() {
    return type == Type.WORD || type == Type.SYMBOL;
  }
}
