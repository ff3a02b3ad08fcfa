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
                    .forEach(
                        column ->
                            uses.origins.put(
                                column, exposure.relation().name().name() + "." + column)));
    for (int known = -1; known != uses.origins.size(); ) {
      known = uses.origins.size();
      IntStream.range(0, text.tokens.size()).forEach(uses::check);
      uses.checkRows();
    }
    return new TreeSet<>(uses.selected.values());
  }

  private void check(int index) {
    Token token = tokens.get(index);
    String origin = token.isName() ? origins.get(lower(token)) : null;
    if (token.is("natural") && !origins.isEmpty()) {
      throw Masks.refusal("A NATURAL JOIN might compare", origins.values().iterator().next());
    }
    if (origin != null
        && isColumn(index)
        && !sortsByPlainOutput(index)
        && !text.belongsToPlainTable(index, aliases.contains(lower(token)))) {
      checkUse(index, origin);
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
    selected.put(index, origin);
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
  private boolean renamesColumns(int opening) {
    int after = text.closing(opening) + 1;
    int alias = Token.at(tokens, after).is("as") ? after + 1 : after;
    return (Token.at(tokens, opening - 1).is("as") && Token.at(tokens, opening - 2).is(")"))
        || (Token.at(tokens, alias).isName()
            && !text.syntax.isReserved(tokens.get(alias))
            && !tokens.get(alias).is("select")
            && Token.at(tokens, alias + 1).is("("));
  }

  /** Checks what uses a SELECT's columns without naming them. */
  private void checkRows() {
    Outputs outputs = new Outputs(text, selected);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token next = Token.at(tokens, i + 1);
      if (token.is("select")) {
        checkSelect(i, outputs);
      } else if (token.type() == Token.Type.NUMBER) {
        checkPosition(i, outputs);
      } else if (token.isName()
          && token.isAny(Clauses.SET_OPERATORS)
          && text.places.get(i).clause() != Clauses.Clause.LIST
          && !(token.is("union") && next.is("all"))) {
        refuseMasked(
            token.text().toUpperCase(Locale.ROOT)
                + ", unlike UNION ALL, compares rows, and comparing",
            outputs.ofQuery(outputs.query(i)));
      }
    }
  }

  private void checkSelect(int select, Outputs outputs) {
    List<Outputs.Column> columns = outputs.ofSelect(select);
    int query = outputs.query(select);
    if (Token.at(tokens, select + 1).is("distinct") && !Token.at(tokens, select + 2).is("on")) {
      refuseMasked("DISTINCT on", columns);
    }
    if (query < 0 || Token.at(tokens, query - 1).is("exists")) {
      return;
    }
    if (renamesColumns(query)) {
      refuseMasked("A list of new column names hides what is done with it, and using", columns);
    }
    Clauses.Clause around = text.places.get(query).clause();
    if (around != Clauses.Clause.NONE && around != Clauses.Clause.FROM) {
      refuseMasked("Comparing with or computing on", columns);
    }
    // A later SELECT of a UNION puts its mask under the first one's name.
    outputs.ofQuery(query).stream()
        .filter(column -> column.masked() && !column.name().isEmpty())
        .forEach(column -> origins.putIfAbsent(column.name(), column.origin()));
  }

  /** {@code ORDER BY 2}. */
  private void checkPosition(int index, Outputs outputs) {
    Clauses.Place place = text.places.get(index);
    Token before = Token.at(tokens, index - 1);
    if (place.clause() != Clauses.Clause.SORT
        || !place.direct()
        || !(before.is("by") || before.is(","))
        || !tokens.get(index).text().matches("[1-9]\\d{0,3}")) {
      return;
    }
    List<Outputs.Column> columns =
        place.select() >= 0 && beforeBy(index).is("group")
            ? outputs.ofSelect(place.select())
            : outputs.ofQuery(outputs.query(index));
    if (place.select() >= 0
        && tokens.stream().anyMatch(token -> token.is("using"))
        && text.items(place.select()).stream().anyMatch(item -> text.isStar(item.getValue() - 1))) {
      refuseMasked(
          "USING moves the columns of *, so sort by a name: a position that meant", columns);
    }
    int position = Integer.parseInt(tokens.get(index).text());
    refuseMasked("Grouping or sorting by", columns.stream().skip(position - 1L).limit(1).toList());
  }

  /** A bare name in ORDER BY means the result's column before it means a table's. */
  private boolean sortsByPlainOutput(int index) {
    Token after = Token.at(tokens, index + 1);
    if (text.places.get(index).clause() != Clauses.Clause.SORT
        || !text.places.get(index).direct()
        || !Token.at(tokens, index - 1).isAny(Set.of("by", ","))
        || !beforeBy(index).is("order")
        || !(index + 1 == tokens.size() || after.isAny(AFTER_SORT_KEY))) {
      return false;
    }
    Outputs outputs = new Outputs(text, selected);
    List<Outputs.Column> named =
        outputs.ofQuery(outputs.query(index)).stream()
            .filter(column -> column.name().equals(lower(tokens.get(index))))
            .toList();
    return !named.isEmpty() && named.stream().noneMatch(Outputs.Column::masked);
  }

  /** The GROUP or ORDER that starts a token's clause. */
  private Token beforeBy(int index) {
    int by = index;
    while (by > 0
        && !(tokens.get(by).is("by") && text.places.get(by).equals(text.places.get(index)))) {
      by--;
    }
    return Token.at(tokens, by - 1);
  }

  private static void refuseMasked(String use, List<Outputs.Column> columns) {
    for (Outputs.Column column : columns) {
      if (column.masked()) {
        throw Masks.refusal(use, column.origin());
      }
    }
  }

  private static String lower(Token token) {
    return token.text().toLowerCase(Locale.ROOT);
  }
}
