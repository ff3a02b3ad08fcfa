package mcpdb.validation.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Use;
import mcpdb.domain.plan.QueryShape.Wrapping;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.schema.Column;

/**
 * A statement's outline for the parser, in which each value is its token's number, and the way from
 * its tree back to the text.
 */
record Wording(String text, List<Token> tokens) {
  private static final Pattern VALUE = Pattern.compile("\"[^\"]*+\"|'(\\d++)'|\\b(\\d++)\\b");
  private static final Pattern WORD =
      Pattern.compile("'\\d++'|\\b\\d++\\b|->>?|#>>?|::|[(), ]|(\\w++|.)");

  /**
   * Functions and types whose result depends on nothing but their arguments, on every engine that
   * has them.
   */
  private static final Set<String> IMMUTABLE =
      SqlSyntax.wordSet(
          QueryShape.COLUMN
              + " "
              +
"""
lower upper md5 trim btrim ltrim rtrim left right substr substring length char_length abs coalesce ifnull reverse replace split_part
json_extract json_unquote jsonb_extract_path_text json_extract_path_text cast as int integer bigint numeric text uuid boolean""");

  private static final Pattern WORDS_IN_A_LANGUAGE =
      Pattern.compile("to_tsvector\\('\\d+', " + QueryShape.COLUMN + "\\)");

  String outline() {
    return SqlParsing.outline(
        tokens, i -> tokens.get(i).type() == Token.Type.STRING ? "'" + i + "'" : String.valueOf(i));
  }

  /** The token of a literal or placeholder, and {@link Token#NONE} for any other expression. */
  Token value(Expression expression) {
    String number =
        expression instanceof StringValue string
            ? string.getValue()
            : expression instanceof LongValue whole ? whole.getStringValue() : "";
    return number.matches("\\d{1,9}") ? Token.at(tokens, Integer.parseInt(number)) : Token.NONE;
  }

  /** With its values as they were written. */
  String of(Expression expression) {
    return restore(expression.toString());
  }

  /** The expression around its only column. */
  Wrapping around(Column column, Expression expression, Use use) {
    String outline =
        expression
            .toString()
            .replaceAll(
                "(?<![\\w.\"])" + Pattern.quote(column.toString()) + "(?![\\w(])",
                QueryShape.COLUMN);
    boolean known =
        WORDS_IN_A_LANGUAGE.matcher(outline).matches()
            || WORD.matcher(outline)
                .results()
                .allMatch(
                    word ->
                        word.group(1) == null
                            || IMMUTABLE.contains(word.group(1).toLowerCase(Locale.ROOT)));
    boolean constant =
        VALUE
            .matcher(outline)
            .results()
            .noneMatch(value -> token(value).type() == Token.Type.VARIABLE);
    return new Wrapping(restore(outline), use, known && constant);
  }

  private String restore(String outline) {
    int offset = tokens.get(0).start();
    return VALUE
        .matcher(outline)
        .replaceAll(
            value -> {
              Token token = token(value);
              return Matcher.quoteReplacement(
                  token.equals(Token.NONE)
                      ? value.group()
                      : text.substring(token.start() - offset, token.end() - offset));
            });
  }

  private Token token(MatchResult value) {
    String number = value.group(1) != null ? value.group(1) : value.group(2);
    return number == null || number.length() > 9
        ? Token.NONE
        : Token.at(tokens, Integer.parseInt(number));
  }
}
