package mcpdb.validation.sql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Finds the places in FROM clauses where a table, view or table function stands. In doubt it
 * includes one.
 */
public final class TableSources {
  private static final Set<String> TAKE_FROM =
      Set.of("extract", "trim", "substring", "substr", "mid", "overlay", "overlayutf8");
  private static final Set<String> AFTER_VALUE = SqlSyntax.wordSet(", ) : < > = + - and or");
  private static final Set<String> BEFORE_SOURCE = Set.of("only", "lateral", "{", "oj", ".");
  private static final Set<String> BEFORE_BY = Set.of("group", "order");
  private static final Set<String> START_QUERY = Set.of("select", "with", "from");
  private static final Set<String> SET_OPERATORS = Set.of("union", "except", "intersect");
  private static final Set<String> AFTER_SET_OPERATOR = Set.of("all", "distinct", "with");

  /** One level of brackets. */
  private static final class Level {
    boolean takesFrom;
    boolean listsSources;
  }

  private TableSources() {}

  /** The index of each source's first token. */
  public static SortedSet<Integer> in(List<Token> tokens) {
    return find(tokens, false);
  }

  /** For a dialect in which ARRAY JOIN lists values. Elsewhere that is an alias and a join. */
  public static SortedSet<Integer> outsideArrayJoins(List<Token> tokens) {
    return find(tokens, true);
  }

  private static SortedSet<Integer> find(List<Token> tokens, boolean arrayJoins) {
    SortedSet<Integer> found = new TreeSet<>();
    Deque<Level> outer = new ArrayDeque<>();
    Level level = new Level();
    int expected = -1;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      // ONLY and LATERAL count too, since some engines take them for names.
      if (i == expected && token.isName() && !token.isAny(START_QUERY)) {
        found.add(i);
      }
      if (token.is("(") || token.is("[")) {
        outer.push(level);
        level = new Level();
        level.takesFrom = before.isAny(TAKE_FROM);
        // Tables may be joined, or in MySQL listed, inside parentheses.
        level.listsSources = i == expected;
        expected += level.listsSources ? 1 : 0;
      } else if (token.is(")") || token.is("]")) {
        level = outer.isEmpty() ? level : outer.pop();
      } else if (i == expected && token.isAny(BEFORE_SOURCE)) {
        expected++;
      } else if (joins(tokens, i)
          || (token.is("from") && !level.takesFrom && startsSources(tokens, i))) {
        level.listsSources = !(arrayJoins && token.is("join") && isKeyword(tokens, i - 1, "array"));
        expected = level.listsSources ? i + 1 : expected;
      } else if (token.is(",") && level.listsSources) {
        expected = i + 1;
      } else if ((i == expected && token.is("with")) || endsSources(tokens, i)) {
        level.listsSources = false;
        level.takesFrom = false;
      }
    }
    return found;
  }

  private static boolean joins(List<Token> tokens, int index) {
    Token token = tokens.get(index);
    Token before = Token.at(tokens, index - 1);
    return token.is("join")
        || token.is("straight_join")
        || (token.is("apply") && (before.is("cross") || before.is("outer")));
  }

  /**
   * Not so in {@code IS [NOT] DISTINCT FROM} and {@code WITH FILL FROM}, nor where the word is a
   * value's alias.
   */
  private static boolean startsSources(List<Token> tokens, int from) {
    Token first = Token.at(tokens, from - 1);
    return !(first.is("distinct")
            && (isKeyword(tokens, from - 2, "is") || isKeyword(tokens, from - 2, "not")))
        && !(first.is("fill") && isKeyword(tokens, from - 2, "with"))
        && !Token.at(tokens, from + 1).isAny(AFTER_VALUE);
  }

  private static boolean isKeyword(List<Token> tokens, int index, String word) {
    Token before = Token.at(tokens, index - 1);
    return Token.at(tokens, index).is(word) && !before.is(".") && !before.is("as");
  }

  /**
   * Only words that no engine takes for an alias count. MySQL's index hints hold {@code FOR ORDER
   * BY}.
   */
  private static boolean endsSources(List<Token> tokens, int index) {
    Token token = tokens.get(index);
    Token before = Token.at(tokens, index - 1);
    return !before.is(".")
        && !before.is("as")
        && (token.is(";")
            || token.is("select")
            || token.is("where")
            || (token.is("by")
                && (before.isAny(BEFORE_BY) || before.type() == Token.Type.NUMBER)
                && !Token.at(tokens, index - 2).is("for"))
            || (token.isAny(SET_OPERATORS)
                && Token.at(tokens, index + 1).isAny(AFTER_SET_OPERATOR)));
  }

  /** Where the name starts in {@code TABLE t}, and in {@code x IN t} if the dialect has that. */
  public static List<Integer> outsideFrom(List<Token> tokens, SqlSyntax syntax) {
    return IntStream.range(0, tokens.size())
        .filter(
            i ->
                tokens.get(i).is("table")
                    || (tokens.get(i).is("only") && Token.at(tokens, i - 1).is("table"))
                    || (tokens.get(i).is("in") && syntax.tablesAfterIn))
        .mapToObj(i -> Token.pastParentheses(tokens, i + 1))
        .filter(start -> Token.at(tokens, start).isName() && !tokens.get(start).is("select"))
        .toList();
  }
}
