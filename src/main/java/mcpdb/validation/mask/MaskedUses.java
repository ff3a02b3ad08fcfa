package mcpdb.validation.mask;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import mcpdb.domain.mask.Masks;
import mcpdb.validation.sql.Token;

/**
 * Refuses a statement that does more with a masked column than select it. What it misses works on
 * the mask, so it keeps answers right; it is the rewriting that keeps values secret.
 */
final class MaskedUses {
  private static final Set<String> BEFORE_ITEM = Set.of("select", "all", ",");

  private final SqlText text;
  private final List<Token> tokens;

  /** The names that hold a mask, aliases included, each with the column that it comes from. */
  private final Map<String, String> origins = new HashMap<>();

  private final Set<String> aliases = new HashSet<>();

  /** The tokens that select a masked column, and those that give one a new name. */
  private final Set<Integer> selected = new HashSet<>();

  private final Set<Integer> renaming = new HashSet<>();
  private final Set<String> shown = new TreeSet<>();

  private MaskedUses(SqlText text) {
    this.text = text;
    this.tokens = text.tokens;
  }

  /** Returns the masked columns that the statement selects by name. */
  static Set<String> check(SqlText text) {
    MaskedUses uses = new MaskedUses(text);
    text.guarded().values().stream()
        .filter(exposure -> exposure.condition().isEmpty())
        .forEach(
            exposure ->
                exposure
                    .masked()
                    .forEach(
                        column ->
                            uses.origins.put(
                                column, exposure.relation().name().name() + "." + column)));
    for (int known = -1; known != uses.origins.size(); ) {
      known = uses.origins.size();
      IntStream.range(0, text.tokens.size()).forEach(uses::check);
    }
    return uses.shown;
  }

  private void check(int index) {
    Token token = tokens.get(index);
    String origin = token.isName() ? origins.get(lower(token)) : null;
    if (token.is("natural") && !origins.isEmpty()) {
      throw Masks.refusal("A NATURAL JOIN might compare", origins.values().iterator().next());
    }
    if (origin != null
        && isColumn(index)
        && !text.belongsToPlainTable(index, aliases.contains(lower(token)))) {
      checkUse(index, origin);
    } else if (token.type() == Token.Type.NUMBER) {
      checkPosition(index);
    }
  }

  private boolean isColumn(int index) {
    Token before = Token.at(tokens, index - 1);
    Token after = Token.at(tokens, index + 1);
    Clauses.Clause clause = text.places.get(index).clause();
    boolean alias =
        before.is(")")
            && !Token.at(tokens, text.places.get(index).select() + 1)
                .isAny(Set.of("top", "distinct"));
    return !text.isInSource(index)
        && !alias
        && !renaming.contains(index)
        && !before.is("as")
        && !before.is(":")
        && !Token.at(tokens, index - 2).is("extract")
        && !after.is("(")
        && !after.is(".")
        && after.type() != Token.Type.STRING
        && clause != Clauses.Clause.NONE;
  }

  private void checkUse(int index, String origin) {
    int start = index;
    while (Token.at(tokens, start - 1).is(".")) {
      start -= 2;
    }
    Token before = Token.at(tokens, start - 1);
    Token after = Token.at(tokens, index + 1);
    boolean asksForNull =
        after.is("is")
            && Token.at(tokens, Token.at(tokens, index + 2).is("not") ? index + 3 : index + 2)
                .is("null")
            && (before.isName() || before.is("(") || before.is(","));
    if (asksForNull
        || (before.is("(") && Token.at(tokens, start - 2).is("count") && after.is(")"))) {
      return;
    }
    Clauses.Place place = text.places.get(index);
    int alias =
        after.is("as")
            ? index + 2
            : after.isName() && !text.syntax.isReserved(after) && !after.is("from")
                ? index + 1
                : index;
    if (place.clause() != Clauses.Clause.LIST
        || !place.direct()
        || !startsItem(start)
        || !endsItem(alias + 1, place)) {
      throw Masks.refusal(
          switch (place.clause()) {
            case FROM -> "Joining on";
            case SORT -> "Grouping or sorting by";
            case OTHER -> "Filtering on";
            case LIST, NONE -> "Computing on";
          },
          origin);
    }
    if (!place.feedsRows()) {
      throw Masks.refusal("Comparing with or computing on", origin);
    }
    if (Token.at(tokens, place.select() + 1).is("distinct")
        && !Token.at(tokens, place.select() + 2).is("on")) {
      throw Masks.refusal("DISTINCT on", origin);
    }
    if (renamesColumns(place)) {
      throw Masks.refusal(
          "A list of new column names hides what is done with it, and using", origin);
    }
    selected.add(index);
    shown.add(origin);
    if (alias != index && alias < tokens.size()) {
      renaming.add(alias);
      aliases.add(lower(tokens.get(alias)));
      origins.putIfAbsent(lower(tokens.get(alias)), origin);
    }
  }

  private boolean startsItem(int start) {
    Token before = Token.at(tokens, start - 1);
    // After a parenthesis, a number or a hint, it follows TOP or DISTINCT ON.
    return before.isAny(BEFORE_ITEM)
        || before.is("distinct")
        || before.is(")")
        || before.type() == Token.Type.NUMBER
        || before.type() == Token.Type.HINT;
  }

  private boolean endsItem(int next, Clauses.Place place) {
    return next >= tokens.size()
        || tokens.get(next).is(",")
        || !text.places.get(next).equals(place)
        || tokens.get(next).is("order");
  }

  /** As {@code (SELECT …) t (a, b)} and {@code WITH t (a, b) AS (SELECT …)} do. */
  private boolean renamesColumns(Clauses.Place place) {
    int opening = place.opening();
    if (opening < 0) {
      return false;
    }
    int after = text.closing(opening) + 1;
    int alias = Token.at(tokens, after).is("as") ? after + 1 : after;
    return (Token.at(tokens, opening - 1).is("as") && Token.at(tokens, opening - 2).is(")"))
        || (Token.at(tokens, alias).isName()
            && !text.syntax.isReserved(tokens.get(alias))
            && !tokens.get(alias).is("select")
            && Token.at(tokens, alias + 1).is("("));
  }

  /** {@code ORDER BY 2}. */
  private void checkPosition(int index) {
    Clauses.Place place = text.places.get(index);
    Token before = Token.at(tokens, index - 1);
    if (place.clause() == Clauses.Clause.SORT
        && place.direct()
        && place.select() >= 0
        && (before.is("by") || before.is(","))
        && tokens.get(index).text().matches("[1-9]\\d{0,3}")) {
      text.items(place.select()).stream()
          .skip(Integer.parseInt(tokens.get(index).text()) - 1)
          .limit(1)
          .flatMap(
              item ->
                  selected.stream().filter(use -> use >= item.getKey() && use < item.getValue()))
          .findFirst()
          .ifPresent(
              use -> {
                throw Masks.refusal(
                    "Grouping or sorting by", origins.getOrDefault(lower(tokens.get(use)), ""));
              });
    }
  }

  private static String lower(Token token) {
    return token.text().toLowerCase(Locale.ROOT);
  }
}
