package mcpdb.validation.sql;

import static mcpdb.validation.sql.PlaceholderLexer.isMark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.QueryShape;

/**
 * A statement whose values may be placeholders, as drivers write them and as engines record them.
 * Those that only stand where an engine wants a constant get one; the rest are numbered {@code $1},
 * {@code $2} and so on.
 */
public final class Placeholders {
  private static final Set<String> TYPED = Set.of("date", "time", "timestamp", "timestamptz");
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/");

  /** They take any type, so that PostgreSQL cannot tell that of a parameter. */
  private static final Pattern UNTYPED_CALL =
      Pattern.compile("count|sum|concat(_ws)?|format|generate_series|jsonb?_build_\\w+");

  /** MySQL's digests put a space after these, where its parser allows none. */
  private static final Set<String> TIGHT_CALLS =
      SqlSyntax.wordSet(
"""
count sum min max cast extract trim substring substr mid position now curdate curtime sysdate date_add date_sub adddate subdate group_concat
std stddev stddev_pop stddev_samp variance var_pop var_samp bit_and bit_or bit_xor json_arrayagg json_objectagg""");

  private final String sql;
  private final List<Token> tokens;
  private final boolean found;

  private Placeholders(String sql, List<Token> tokens, boolean found) {
    this.sql = sql;
    this.tokens = tokens;
    this.found = found;
  }

  public static Placeholders in(String sql, SqlSyntax syntax) {
    List<Token> tokens = PlaceholderLexer.tokens(sql, syntax);
    if (tokens.stream().noneMatch(PlaceholderLexer::isMark)) {
      return new Placeholders(sql, tokens, false);
    }
    if (tokens.get(tokens.size() - 1).text().equals("...")
        && !Token.at(tokens, tokens.size() - 2).is(",")) {
      throw ToolException.invalid(
          "the statement is cut off at its end. Pass its whole text as query.");
    }
    String numbered = new Placeholders(sql, tokens, true).numbered();
    return new Placeholders(numbered, PlaceholderLexer.tokens(numbered, syntax), true);
  }

  /** Whether the statement had any. */
  public boolean found() {
    return found;
  }

  public String sql() {
    return sql;
  }

  /** That of the last statement. */
  public QueryShape shape() {
    int start = tokens.size();
    while (start > 0 && !tokens.get(start - 1).is(";")) {
      start--;
    }
    return start == tokens.size()
        ? QueryShape.UNKNOWN
        : QueryShapes.of(
            sql.substring(tokens.get(start).start()), tokens.subList(start, tokens.size()));
  }

  private Token at(int index) {
    return Token.at(tokens, index);
  }

  private String numbered() {
    StringBuilder out = new StringBuilder();
    Map<String, Integer> numbers = new HashMap<>();
    Deque<Integer> open = new ArrayDeque<>();
    boolean grouped = tokens.stream().anyMatch(token -> token.is("group") || token.is("distinct"));
    Set<Integer> results = untypedResults();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = at(i);
      if (token.is("(")) {
        open.push(i);
        if (at(i - 1).isAny(TIGHT_CALLS)) {
          out.append(sql, copied, at(i - 1).end());
          copied = token.start();
        }
      } else if (token.is(")")) {
        open.poll();
      } else if (isMark(token)) {
        Token call = open.isEmpty() ? Token.NONE : at(open.getFirst() - 1);
        boolean typed = at(i - 1).isAny(TYPED);
        String value = results.contains(i) ? "1" : constant(i, call);
        if (value.isEmpty()) {
          value =
              "$" + numbers.computeIfAbsent(identity(i, grouped, call), key -> numbers.size() + 1);
        }
        out.append(sql, copied, typed ? at(i - 1).start() : token.start())
            .append(typed ? "CAST(" + value + " AS " + at(i - 1).text() + ")" : value);
        // Arithmetic on placeholders alone has no type, and is one value to the planner.
        while (at(i + 1).isAny(ARITHMETIC) && isMark(at(i + 2))) {
          i += 2;
        }
        copied = at(i).end();
      }
    }
    return out.append(sql, copied, sql.length()).toString();
  }

  /** The constant for a place that takes no parameter, or none of a known type; otherwise empty. */
  private String constant(int i, Token call) {
    Token before = at(i - 1);
    if (before.is("offset") || (before.is("limit") && at(i + 1).is(","))) {
      return "0";
    }
    if (before.isAny(Set.of("limit", "top", "first", "next"))
        || (before.is(",") && at(i - 3).is("limit"))
        || call.is("top")) {
      return "10";
    }
    if (before.is("(") && call.is("extract")) {
      return "year";
    }
    if (before.isAny(ARITHMETIC) && at(i - 2).is("current_date")) {
      return "1";
    }
    if (before.is("zone")) {
      return "'UTC'";
    }
    if (before.isAny(Set.of("escape", "separator"))) {
      return "'!'";
    }
    boolean argument = before.isAny(Set.of("(", ",")) && at(i + 1).isAny(Set.of(")", ","));
    if (argument && UNTYPED_CALL.matcher(call.text()).matches()) {
      return "1";
    }
    return before.is("interval") || at(i + 1).is("is") ? "'1'" : "";
  }

  /** The results of each CASE that has nothing but placeholders for results. */
  private Set<Integer> untypedResults() {
    Set<Integer> untyped = new HashSet<>();
    Deque<List<Integer>> cases = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (at(i).is("case")) {
        cases.push(new ArrayList<>());
      } else if (!cases.isEmpty() && at(i).isAny(Set.of("then", "else")) && !at(i + 1).is("null")) {
        cases.getFirst().add(i + 1);
      } else if (!cases.isEmpty() && at(i).is("end")) {
        List<Integer> results = cases.pop();
        if (results.stream()
            .allMatch(
                result ->
                    isMark(at(result)) && at(result + 1).isAny(Set.of("when", "else", "end")))) {
          untyped.addAll(results);
        }
      }
    }
    return untyped;
  }

  /**
   * The same for placeholders that must be one parameter. An engine numbers each constant anew, yet
   * an expression in GROUP BY must equal the one that is selected.
   */
  private String identity(int i, boolean grouped, Token call) {
    boolean argument =
        call.isName()
            && !call.isAny(PlaceholderLexer.BEFORE_VALUE)
            && !call.isAny(Set.of("any", "all", "cast", "values", "as", "exists", "join"))
            && (at(i - 1).is("(") || at(i - 1).is(","));
    if (grouped && argument) {
      return call.text()
          + at(i - 1).text()
          + (at(i - 1).is(",")
              ? at(i - 2).text()
              : at(i + 1).text() + (at(i + 1).is(",") ? at(i + 2).text() : ""));
    }
    if (grouped && PlaceholderLexer.isJsonPath(tokens, i)) {
      return "->" + at(i - (at(i - 2).is("-") ? 3 : 4)).text();
    }
    return at(i).text().matches("\\?(\\?|%s)|\\.\\.\\.") ? "#" + i : at(i).text();
  }

  /**
   * The statement with a made-up value in each place, which suits the column that it is compared
   * with.
   */
  public String withStandIns(Collection<Table> tables) {
    return new StandIns(sql, tokens, tables).statement();
  }
}
