package mcpdb.validation.sql;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Finds every place where a statement may call a function. */
final class FunctionFinder {
  /** Keywords that precede a parenthesis and that no engine takes for a function's name. */
  private static final Set<String> NEVER_FUNCTIONS =
      SqlSyntax.wordSet(
          "select from where and or not in on as using union all when then else having case distinct");

  private static final Set<String> BEFORE_SOURCE = Set.of("from", "join", "lateral", ",");

  /** Keywords that are calls without parentheses, and so can stand in FROM. */
  private static final Set<String> BARE_CALLS =
      SqlSyntax.wordSet(
          "user current_user current_role session_user system_user current_schema current_catalog current_date current_time current_timestamp localtime localtimestamp");

  private FunctionFinder() {}

  static Set<Mention> find(List<Token> tokens, SqlSyntax syntax, Function<Token, String> name) {
    boolean attributeCalls = syntax.attributeCalls;
    Set<Mention> uses = new LinkedHashSet<>();
    boolean valueAliases = attributeCalls && hasFunctionAsSource(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (!token.isName()) {
        continue;
      }
      boolean qualified =
          Token.at(tokens, i - 1).is(".") && !(attributeCalls && endsRange(tokens, i - 1));
      Token owner = qualified ? Token.at(tokens, i - 2) : Token.NONE;
      if (opensArguments(tokens, i + 1) && (qualified || !isEnginesOwn(tokens, i, syntax))) {
        uses.add(Mention.of(Mention.Kind.CALL, name.apply(owner), token.text()));
      } else if (opensArguments(tokens, i + 1) && token.isAny(syntax.recentWords)) {
        uses.add(Mention.of(Mention.Kind.CALL_IF_OLD, "", token.text()));
      } else if (syntax.bareCalls.test(tokens, i)) {
        uses.add(Mention.of(Mention.Kind.CALL, "", token.text()));
      } else if (qualified && attributeCalls) {
        uses.add(
            Mention.of(
                valueAliases || !isAlias(tokens, i - 2)
                    ? Mention.Kind.ON_VALUE
                    : Mention.Kind.ON_ROW,
                "",
                token.text()));
      }
    }
    return uses;
  }

  /** Whether this is the second dot of PL/pgSQL's {@code 1..f()}. A number takes in the first. */
  private static boolean endsRange(List<Token> tokens, int dot) {
    Token before = Token.at(tokens, dot - 1);
    return before.is(".") || (before.type() == Token.Type.NUMBER && before.text().endsWith("."));
  }

  private static boolean isEnginesOwn(List<Token> tokens, int index, SqlSyntax syntax) {
    Token word = tokens.get(index);
    Token next = tokens.get(index + 1);
    return word.isAny(NEVER_FUNCTIONS)
        || (word.is("count") && Token.at(tokens, index + 2).is("*"))
        || word.isAny(syntax.keywords)
        || (word.isAny(syntax.builtIns) && word.end() == next.start());
  }

  /** A hint outside its place is a comment. */
  private static boolean opensArguments(List<Token> tokens, int index) {
    int next = index;
    while (Token.at(tokens, next).type() == Token.Type.HINT) {
      next++;
    }
    return Token.at(tokens, next).is("(");
  }

  /**
   * Whether the dotted chain that ends here starts with a name, and not with {@code (…)} or {@code
   * […]}.
   */
  private static boolean isAlias(List<Token> tokens, int index) {
    return Token.at(tokens, index).isName()
        && (!Token.at(tokens, index - 1).is(".")
            || (Token.at(tokens, index - 2).isName() && !Token.at(tokens, index - 3).is(".")));
  }

  /** Whether a function may stand where a table does. In doubt it says yes. */
  private static boolean hasFunctionAsSource(List<Token> tokens) {
    boolean afterFrom = false;
    for (int i = 0; i < tokens.size(); i++) {
      afterFrom |= tokens.get(i).is("from");
      if (afterFrom && tokens.get(i).isAny(BEFORE_SOURCE)) {
        int name = Token.pastParentheses(tokens, i + 1);
        while (Token.at(tokens, name + 1).is(".")) {
          name += 2;
        }
        Token source = Token.at(tokens, name);
        if (source.isAny(BARE_CALLS)
            || source.is("collation")
            || (source.isName() && !source.is("select") && Token.at(tokens, name + 1).is("("))) {
          return true;
        }
      }
    }
    return false;
  }
}
