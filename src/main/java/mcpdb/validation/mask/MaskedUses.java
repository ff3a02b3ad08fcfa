package mcpdb.validation.mask;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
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
  private static final Set<String> LITERAL_TYPES =
      Set.of("date", "time", "timestamp", "timestamptz", "interval");
  private static final Set<String> AFTER_SORT_KEY =
      Set.of(",", ")", "asc", "desc", "nulls", "limit", "offset", "fetch");

  private final SqlText text;
  private final List<Token> tokens;

  /** The names that hold a mask, aliases included, each with the column that it comes from. */
  private final Map<String, String> origins = new HashMap<>();

  private final Set<String> aliases = new HashSet<>();

  /** The tokens that select a masked column, each with that column. */
  private final Map<Integer, String> selected = new HashMap<>();

  /** The tokens that give one a new name. */
  private final Set<Integer> renaming = new HashSet<>();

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
                    .forEach(column -> uses.origins.put(column, exposure.origin(column))));
    for (int known = -1; known != uses.origins.size(); ) {
      known = uses.origins.size();
      IntStream.range(0, text.tokens.size()).forEach(uses::check);
      new MaskedRows(text, uses.selected).check().forEach(uses.origins::putIfAbsent);
    }
    return new TreeSet<>(uses.selected.values());
  }

  private void check(int index) {
    Token token = tokens.get(index);
    String origin =
        token.isName()
            ? origins.getOrDefault(nestedName(index), origins.get(token.folded()))
            : null;
    if (token.is("natural") && !origins.isEmpty()) {
      throw Masks.refusal(
          "A NATURAL JOIN may compare it, and comparing", origins.values().iterator().next());
    }
    if (origin != null
        && isColumn(index)
        && !sortsByPlainOutput(index)
        && !text.belongsToPlainTable(index, aliases.contains(token.folded()))) {
      checkUse(index, origin);
    }
  }

  /** With the name in front of it, since a nested column's own name holds a dot. */
  private String nestedName(int index) {
    return (Token.at(tokens, index - 1).is(".") ? Token.at(tokens, index - 2).folded() + "." : "")
        + tokens.get(index).folded();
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
        && !(after.type() == Token.Type.STRING && tokens.get(index).isAny(LITERAL_TYPES))
        && !isLeftOut(index)
        && (clause != Clauses.Clause.NONE || isInNamedValue(index));
  }

  /**
   * As in ClickHouse's {@code WITH lower(a) AS b}, and unlike the name of a WITH query or of its
   * column.
   */
  private boolean isInNamedValue(int index) {
    int list = text.places.get(index).opening();
    return tokens.subList(0, index).stream().anyMatch(token -> token.is("with"))
        && !definesQuery(index + 1)
        && !(list >= 0 && definesQuery(text.closing(list) + 1));
  }

  private boolean definesQuery(int index) {
    return Token.at(tokens, index).is("as")
        && Token.at(tokens, index + 1).isAny(Set.of("(", "materialized", "not"));
  }

  /** As in {@code * EXCEPT (a, b)}. */
  private boolean isLeftOut(int index) {
    int list = Token.at(tokens, index - 1).is("except") ? index : text.places.get(index).opening();
    return Token.at(tokens, list - 1).is("except") && Token.at(tokens, list - 2).is("*");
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
            : after.type() == Token.Type.STRING
                    || (after.isName() && !text.syntax.isReserved(after) && !after.is("from"))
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
    selected.put(index, origin);
    if (alias != index && alias < tokens.size()) {
      renaming.add(alias);
      aliases.add(tokens.get(alias).folded());
      origins.putIfAbsent(tokens.get(alias).folded(), origin);
    }
  }

  private boolean startsItem(int start) {
    Token before = Token.at(tokens, start - 1);
    // After a parenthesis or a number, it follows TOP or DISTINCT ON.
    return before.isAny(BEFORE_ITEM)
        || before.is("distinct")
        || before.is(")")
        || before.type() == Token.Type.NUMBER
        || text.isSelectOption(start - 1);
  }

  private boolean endsItem(int next, Clauses.Place place) {
    return next >= tokens.size()
        || tokens.get(next).is(",")
        || !text.places.get(next).equals(place)
        || tokens.get(next).is("order");
  }

  /** A bare name in ORDER BY means the result's column before it means a table's. */
  private boolean sortsByPlainOutput(int index) {
    Token after = Token.at(tokens, index + 1);
    if (text.places.get(index).clause() != Clauses.Clause.SORT
        || !text.places.get(index).direct()
        || !Token.at(tokens, index - 1).isAny(Set.of("by", ","))
        || !text.beforeBy(index).is("order")
        || !(index + 1 == tokens.size() || after.isAny(AFTER_SORT_KEY))) {
      return false;
    }
    Outputs outputs = new Outputs(text, selected);
    List<Outputs.Column> named =
        outputs.ofQuery(outputs.query(index)).stream()
            .filter(column -> column.name().equals(tokens.get(index).folded()))
            .toList();
    return !named.isEmpty() && named.stream().noneMatch(Outputs.Column::masked);
  }
}
