package mcpdb.engine.clickhouse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlSyntax;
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
  private static final Set<String> TAKE_FROM =
      Set.of("extract", "trim", "substring", "substr", "mid", "overlay", "overlayutf8");
  private static final Set<String> END_SOURCES =
      SqlSyntax.wordSet(
          "select prewhere where group having window qualify order limit settings union except intersect");
  private static final Set<String> AFTER_VALUE = SqlSyntax.wordSet(", ) : < > = + - and or");
  private static final Set<String> NOT_BEFORE_KEYWORD = Set.of(".", "as");

  /** One level of brackets. */
  private static final class Level {
    final boolean takesFrom;
    boolean listsSources;

    Level(boolean takesFrom) {
      this.takesFrom = takesFrom;
    }
  }

  private TableFunctions() {}

  static void check(List<Token> tokens, Set<String> allowed) {
    Deque<Level> outer = new ArrayDeque<>();
    Level level = new Level(false);
    if (tokens.get(0).isAny(Set.of("describe", "desc"))) {
      checkSource(tokens, Token.at(tokens, 1).is("table") ? 2 : 1, allowed);
    }
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      if (token.is("(") || token.is("[")) {
        outer.push(level);
        level = new Level(before.isAny(TAKE_FROM) && !Token.at(tokens, i + 1).is("select"));
      } else if (token.is(")") || token.is("]")) {
        level = outer.isEmpty() ? level : outer.pop();
      } else if (token.is("join")
          || (token.is("from") && !level.takesFrom && startsSources(tokens, i))) {
        level.listsSources =
            !(token.is("join") && before.is("array") && !Token.at(tokens, i - 2).is("as"));
        if (level.listsSources) {
          checkSource(tokens, i + 1, allowed);
        }
      } else if (token.is(",") && level.listsSources) {
        checkSource(tokens, i + 1, allowed);
      } else if (token.isAny(END_SOURCES) && !before.isAny(NOT_BEFORE_KEYWORD)) {
        level.listsSources = false;
      }
    }
  }

  /**
   * Not so in {@code IS [NOT] DISTINCT FROM} and {@code WITH FILL FROM}, nor where the word is a
   * value's alias.
   */
  private static boolean startsSources(List<Token> tokens, int from) {
    Token second = Token.at(tokens, from - 2);
    Token first = Token.at(tokens, from - 1);
    return !(first.is("distinct") && (second.is("is") || second.is("not")))
        && !(first.is("fill") && second.is("with"))
        && !Token.at(tokens, from + 1).isAny(AFTER_VALUE);
  }

  private static void checkSource(List<Token> tokens, int start, Set<String> allowed) {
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
    if (isCall && !isParameterizedView && !LOCAL.contains(name) && !allowed.contains(name)) {
      throw FunctionUse.refusal(
          Texts.shorten(name, 60), "is a table function that may reach files or other servers");
    }
  }
}
