package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.error.ToolException;

/** Layer one: passes a text only if every statement in it is a read. */
public final class ReadOnlyQueryValidator {
  public static final int MAX_CHARACTERS = 2_000_000;
  public static final int MAX_STATEMENTS = 100;
  public static final int MAX_NESTING = 250;

  private final SqlSyntax syntax;
  private final Set<String> allowedFunctions;
  private final ParserVeto parser = new ParserVeto();

  public ReadOnlyQueryValidator(SqlSyntax syntax, Set<String> allowedFunctions) {
    this.syntax = syntax;
    this.allowedFunctions = allowedFunctions;
  }

  /** The statements of the text, at least one. */
  public List<SqlStatement> validate(String sql) {
    requireAtMost(MAX_CHARACTERS, sql.length(), "characters");
    List<SqlStatement> statements = new ArrayList<>();
    for (List<Token> tokens : split(syntax.tokens(sql))) {
      TokenRules.check(tokens, syntax);
      Set<FunctionUse> functions = FunctionFinder.find(tokens, syntax);
      functions.removeIf(use -> use.isAllowed(allowedFunctions));
      functions.forEach(this::checkFunction);
      boolean sorts = parser.review(tokens);
      statements.add(
          new SqlStatement(
              sql.substring(tokens.get(0).start(), tokens.get(tokens.size() - 1).end()),
              tokens,
              functions,
              sorts));
    }
    if (statements.isEmpty()) {
      throw ToolException.invalid("query holds no statement.");
    }
    return statements;
  }

  private static List<List<Token>> split(List<Token> tokens) {
    List<List<Token>> statements = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      Token token = Token.at(tokens, i);
      if (i == tokens.size() || token.is(";")) {
        if (i > start) {
          statements.add(tokens.subList(start, i));
        }
        start = i + 1;
        depth = 0;
      } else if (token.is(")")) {
        depth = Math.max(0, depth - 1);
      } else if (token.is("(") && ++depth > MAX_NESTING) {
        throw ToolException.refused(
            "parentheses are nested more than "
                + MAX_NESTING
                + " deep. Flatten the query, as with WITH.");
      }
    }
    requireAtMost(MAX_STATEMENTS, statements.size(), "statements");
    return statements;
  }

  private static void requireAtMost(int limit, int count, String things) {
    if (count > limit) {
      String excess = "the query has " + count + " " + things + "; the limit is " + limit;
      throw ToolException.refused(excess + ". Split it over several calls.");
    }
  }

  private void checkFunction(FunctionUse use) {
    if (use.form() == FunctionUse.Form.ON_ROW) {
      return;
    }
    String name = use.name().toLowerCase(Locale.ROOT);
    String effect = syntax.deniedFunctions.get(name);
    for (Map.Entry<String, String> prefix : syntax.deniedPrefixes.entrySet()) {
      if (name.startsWith(prefix.getKey())) {
        effect = prefix.getValue();
      }
    }
    if (effect != null) {
      throw FunctionUse.refusal(name, effect);
    }
  }
}
