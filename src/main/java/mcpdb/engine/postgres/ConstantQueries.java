package mcpdb.engine.postgres;

import java.util.List;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.Token;

/**
 * PL/pgSQL's EXECUTE of one constant query is not dynamic: authors use it to get a plan for each
 * call's values. Such a query is put into the body, to be judged with the rest.
 */
final class ConstantQueries {
  private static final Set<String> AFTER_TEXT = Set.of("using", "into", "loop", ";");
  private static final Set<String> START_QUERY = Set.of("select", "with", "values");

  private ConstantQueries() {}

  static String inlined(String body) {
    StringBuilder result = new StringBuilder(body);
    try {
      List<Token> tokens = PostgresSyntax.SYNTAX.tokens(body);
      for (int i = tokens.size() - 3; i >= 0; i--) {
        Token text = tokens.get(i + 1);
        if (tokens.get(i).is("execute")
            && tokens.get(i + 2).isAny(AFTER_TEXT)
            && isQuery(text, body)) {
          result.replace(tokens.get(i).start(), text.end(), ";" + text.text() + "\n;");
        }
      }
    } catch (ToolException e) {
      // Each EXECUTE that is left counts as dynamic SQL.
    }
    return result.toString();
  }

  /** Outside dollar quotes, a backslash could spell other text than the token holds. */
  private static boolean isQuery(Token text, String body) {
    if (text.type() != Token.Type.STRING
        || (body.charAt(text.start()) != '$' && text.text().contains("\\"))) {
      return false;
    }
    List<Token> query = PostgresSyntax.SYNTAX.tokens(text.text());
    return Token.at(query, Token.pastParentheses(query, 0)).isAny(START_QUERY)
        && query.stream().noneMatch(token -> token.is("into"));
  }
}
