package mcpdb.engine.clickhouse;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.AllowedFunctions;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.TableSources;
import mcpdb.validation.sql.Token;

/**
 * Where a table can stand, only the table functions that stay inside this server pass. Each release
 * adds others.
 */
final class TableFunctions {
  private static final Set<String> LOCAL =
      SqlSyntax.wordSet(
          """
      numbers numbers_mt zeros zeros_mt primes generate_series generateseries generaterandom values format null view merge dictionary
      mergetreeindex mergetreeprojection mergetreetextindex""");

  private TableFunctions() {}

  static void check(List<Token> tokens, AllowedFunctions allowed) {
    if (Token.at(tokens, 0).isAny(Set.of("describe", "desc"))) {
      checkSource(tokens, Token.at(tokens, 1).is("table") ? 2 : 1, allowed);
    }
    TableSources.outsideArrayJoins(tokens).forEach(start -> checkSource(tokens, start, allowed));
  }

  private static void checkSource(List<Token> tokens, int start, AllowedFunctions allowed) {
    int at = Token.pastParentheses(tokens, start);
    Token source = Token.at(tokens, at);
    String name = source.text().toLowerCase(Locale.ROOT);
    boolean isCall =
        source.isName()
            && !source.is("select")
            && !source.is("with")
            && !source.is("from")
            && Token.at(tokens, at + 1).is("(");
    boolean isParameterizedView =
        Token.at(tokens, at + 2).isName() && Token.at(tokens, at + 3).is("=");
    if (isCall && !isParameterizedView && !LOCAL.contains(name) && !allowed.names("", name)) {
      throw AllowedFunctions.refusal(
          Texts.shorten(name, 60), "is a table function that may reach files or other servers");
    }
  }
}
