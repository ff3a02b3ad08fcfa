package mcpdb.validation.mask;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import mcpdb.validation.sql.Token;

/** Tells for each token which SELECT it belongs to, and where in it it stands. */
final class Clauses {
  enum Clause {
    NONE,
    LIST,
    FROM,
    SORT,
    OTHER
  }

  /**
   * @param select the index of its SELECT, or -1
   * @param direct whether no parenthesis stands between that SELECT and it
   * @param feedsRows whether that SELECT's rows go on to be rows, and not a value or a set to
   *     compare with
   * @param opening the index of the innermost open parenthesis, or -1
   */
  record Place(int select, Clause clause, boolean direct, boolean feedsRows, int opening) {}

  static final Set<String> BEFORE_SOURCE = Set.of("from", "join", ",", "(", "lateral", "apply");
  static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", ";");
  private static final Set<String> LATER = Set.of("where", "having", "limit", "into");

  private Clauses() {}

  static List<Place> of(List<Token> tokens) {
    List<Place> places = new ArrayList<>(tokens.size());
    Deque<Place> outer = new ArrayDeque<>();
    Place place = new Place(-1, Clause.NONE, true, true, -1);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      if (token.is(")") && !outer.isEmpty()) {
        place = outer.pop();
      } else if (token.is("select") && !before.is(".")) {
        place = new Place(i, Clause.LIST, true, place.feedsRows(), place.opening());
      } else if (place.direct() && !before.is(".") && !before.is("as")) {
        place =
            new Place(
                place.select(),
                next(place.clause(), token, before),
                true,
                place.feedsRows(),
                place.opening());
      }
      places.add(place);
      if (token.is("(")) {
        outer.push(place);
        boolean feeds =
            place.clause() == Clause.NONE
                || (place.clause() == Clause.FROM && before.isAny(BEFORE_SOURCE));
        place =
            new Place(
                place.select(),
                Token.at(tokens, i + 1).is("with") ? Clause.NONE : place.clause(),
                false,
                place.feedsRows() && feeds,
                i);
      }
    }
    return places;
  }

  private static Clause next(Clause clause, Token token, Token before) {
    if (token.isAny(SET_OPERATORS) && !before.is("*")) {
      return Clause.NONE;
    }
    if (token.is("from") && !before.is("distinct")) {
      return Clause.FROM;
    }
    return token.is("by") ? Clause.SORT : token.isAny(LATER) ? Clause.OTHER : clause;
  }
}
