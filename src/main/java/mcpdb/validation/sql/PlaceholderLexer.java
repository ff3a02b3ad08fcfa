package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the placeholders in a statement. */
final class PlaceholderLexer {
  private static final Pattern MARK =
      Pattern.compile(
          "\\$\\d++|\\?\\d*+|[:@$]\\p{Alpha}\\w*+|:\\d++|%s\\b|%\\(\\w++\\)s|\\{\\w++:[^{}]++}|\\.\\.\\.");

  /** After these words comes a value, so that a sign there is no operator. */
  static final Set<String> BEFORE_VALUE =
      SqlSyntax.wordSet(
"""
select distinct where on having and or not in like ilike rlike regexp between case when then else by limit offset top first next
interval date time timestamp timestamptz from for escape zone separator against binary div mod""");

  private PlaceholderLexer() {}

  /**
   * The tokens, with each placeholder as one variable whose text is {@code ?} and its own. It may
   * read what the dialect's own lexer refuses.
   */
  static List<Token> tokens(String sql, SqlSyntax syntax) {
    ReadOnlyQueryValidator.requireShort(sql);
    Set<Lexical> lexical = EnumSet.copyOf(syntax.lexical);
    lexical.remove(Lexical.PARAMETERS);
    List<Token> raw = SqlLexer.tokens(ReadOnlyQueryValidator.withoutClientEnding(sql), lexical);
    boolean undeclared = syntax.variables && raw.stream().noneMatch(token -> token.is("declare"));
    List<Token> tokens = new ArrayList<>();
    Matcher mark = MARK.matcher(sql);
    int covered = 0;
    for (Token token : raw) {
      if (token.start() < covered) {
        continue;
      }
      Token before = Token.at(tokens, tokens.size() - 1);
      boolean candidate =
          token.type() == Token.Type.VARIABLE
              ? undeclared
              : token.type() == Token.Type.SYMBOL || token.type() == Token.Type.WORD;
      if (candidate
          && mark.region(token.start(), sql.length()).lookingAt()
          && (mark.group().matches("\\$\\d+|\\.\\.\\.")
              || token.type() == Token.Type.VARIABLE
              || expectsValue(before, token))) {
        covered = mark.end();
        tokens.add(
            new Token(
                Token.Type.VARIABLE,
                mark.group().startsWith(".") ? "..." : "?" + mark.group(),
                token.start(),
                covered,
                token.depth()));
      } else {
        tokens.add(token);
      }
    }
    return tokens;
  }

  private static boolean expectsValue(Token before, Token sign) {
    boolean partOfOperator =
        before.end() == sign.start()
            && (before.is(":")
                || before.is("@")
                || (sign.is(":") && before.is("["))
                || (sign.is("@") && before.is("<")));
    return before.isAny(BEFORE_VALUE)
        || (before.type() == Token.Type.SYMBOL
            && !before.isAny(Set.of(")", "]"))
            && !partOfOperator);
  }

  static boolean isMark(Token token) {
    return token.type() == Token.Type.VARIABLE && !token.text().startsWith("@");
  }

  /** Whether the token follows {@code ->} or {@code ->>}. */
  static boolean isJsonPath(List<Token> tokens, int index) {
    Token second = Token.at(tokens, index - 2);
    return Token.at(tokens, index - 1).is(">")
        && (second.is("-") || (second.is(">") && Token.at(tokens, index - 3).is("-")));
  }
}
