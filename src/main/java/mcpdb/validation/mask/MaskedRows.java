package mcpdb.validation.mask;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.domain.mask.Masks;
import mcpdb.validation.sql.Token;

/**
 * Refuses what uses a masked column without naming it: a position, a star, a whole row or a UNION.
 */
final class MaskedRows {
  private static final String RENAMED =
      "A list of new column names hides what is done with it, and using";
  private static final Set<String> BEFORE_GROUP = Set.of("rollup", "cube", "sets", "by", ",", "(");

  private static final Set<String> COMPARING =
      Set.of("in", "any", "some", "=", "<>", "!=", "<", ">", "<=", ">=");

  private final SqlText text;
  private final List<Token> tokens;
  private final Outputs outputs;
  private final Map<String, String> renamed = new HashMap<>();

  /** {@code selected} has the tokens that select a masked column by name, with their origins. */
  MaskedRows(SqlText text, Map<Integer, String> selected) {
    this.text = text;
    this.tokens = text.tokens;
    this.outputs = new Outputs(text, selected);
  }

  /**
   * Returns the names under which subqueries hand on a mask, each with the column that it comes
   * from.
   */
  Map<String, String> check() {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Clauses.Place place = text.places.get(i);
      if (token.is("select")) {
        checkSelect(i);
        checkWholeRows(i);
      } else if (token.is("(")
          && place.clause() == Clauses.Clause.FROM
          && Token.at(tokens, i - 1).isAny(Clauses.BEFORE_SOURCE)) {
        checkJoin(i);
      } else if (token.type() == Token.Type.NUMBER) {
        checkPosition(i);
      } else if (token.is("all") && Token.at(tokens, i - 1).is("by")) {
        refuseMasked(
            "Grouping or sorting by",
            place.select() >= 0
                ? outputs.ofSelect(place.select())
                : outputs.ofQuery(outputs.query(i)));
      } else if (token.isName()
          && token.isAny(Clauses.SET_OPERATORS)
          && place.clause() != Clauses.Clause.LIST
          && !(token.is("union") && Token.at(tokens, i + 1).is("all"))) {
        refuseMasked(
            token.text().toUpperCase(Locale.ROOT)
                + ", unlike UNION ALL, compares rows, and comparing",
            outputs.ofQuery(outputs.query(i)));
      } else if (token.is("*")
          && !place.direct()
          && place.select() >= 0
          && tokens.get(i - 1).isAny(Set.of("(", "."))
          && !Token.at(tokens, i - 2).is("count")) {
        checkRowValue(
            i, outputs.star(place.select(), tokens.get(i - 1).is(".") ? outputs.name(i - 2) : ""));
      }
    }
    return renamed;
  }

  private void checkSelect(int select) {
    List<Outputs.Column> columns = outputs.ofSelect(select);
    int query = outputs.query(select);
    if (text.isDistinct(select)) {
      refuseMasked("DISTINCT on", columns);
    }
    if (query < 0 || Token.at(tokens, query - 1).is("exists")) {
      return;
    }
    if (renamesColumns(query)) {
      refuseMasked(RENAMED, columns);
    }
    Clauses.Clause around = text.places.get(query).clause();
    if (around == Clauses.Clause.FROM
        ? Token.at(tokens, query - 1).isAny(COMPARING)
        : around != Clauses.Clause.NONE) {
      refuseMasked("Comparing with or computing on", columns);
    }
    // A later SELECT of a UNION puts its mask under the first one's name.
    outputs.ofQuery(query).stream()
        .filter(column -> column.masked() && !column.name().isEmpty())
        .forEach(column -> renamed.putIfAbsent(column.name(), column.origin()));
  }

  /** {@code (a JOIN b) j (x, y)} renames the columns of all that it joins. */
  private void checkJoin(int opening) {
    if (renamesColumns(opening)) {
      int closing = text.closing(opening);
      outputs
          .inputs(text.places.get(opening).select())
          .forEach(
              (alias, columns) -> {
                if (alias > opening && alias < closing) {
                  refuseMasked(RENAMED, columns);
                }
              });
    }
  }

  /** As {@code (SELECT …) t (a, b)} and {@code WITH t (a, b) AS (SELECT …)} do. */
  private boolean renamesColumns(int opening) {
    int after = text.closing(opening) + 1;
    int alias = Token.at(tokens, after).is("as") ? after + 1 : after;
    int before = opening - 1;
    while (Token.at(tokens, before).isAny(Set.of("materialized", "not"))) {
      before--;
    }
    return (Token.at(tokens, before).is("as") && Token.at(tokens, before - 1).is(")"))
        || (Token.at(tokens, alias).isName()
            && !text.syntax.isReserved(tokens.get(alias))
            && !tokens.get(alias).is("select")
            && Token.at(tokens, alias + 1).is("("));
  }

  private void checkWholeRows(int select) {
    if (!text.syntax.hasWholeRows()) {
      return;
    }
    Map<Integer, List<Outputs.Column>> inputs = outputs.inputs(select);
    int end = text.closing(select);
    // A name means a column, or in ORDER BY an item, before it means a row.
    Set<String> taken =
        outputs.star(select, "").stream()
            .map(Outputs.Column::name)
            .collect(Collectors.toCollection(HashSet::new));
    IntStream.range(select + 1, end)
        .filter(i -> tokens.get(i - 1).is("as") && !inputs.containsKey(i))
        .forEach(i -> taken.add(outputs.name(i)));
    inputs.forEach(
        (alias, row) -> {
          String name = outputs.name(alias);
          if (name.isEmpty()
              || taken.contains(name)
              || row.stream().noneMatch(Outputs.Column::masked)) {
            return;
          }
          for (int i = select + 1; i < end; i++) {
            if (outputs.name(i).equals(name)
                && !text.isInSource(i)
                && !tokens.get(i - 1).isAny(Set.of(".", "as", ")"))
                && !Token.at(tokens, i + 1).isAny(Set.of(".", "("))) {
              checkRowValue(i, row);
            }
          }
        });
  }

  /** A row with a mask in it may go into the result, as by {@code to_json}, and nowhere else. */
  private void checkRowValue(int index, List<Outputs.Column> row) {
    Clauses.Place place = text.places.get(index);
    if (place.clause() != Clauses.Clause.LIST
        || outputs.query(place.select()) >= 0
        || tokens.get(index - 1).is("distinct")
        || tokens.get(place.select() + 1).is("distinct")) {
      refuseMasked("A whole row holds it, and comparing or computing on", row);
    }
  }

  /** {@code ORDER BY 2}, also inside {@code ROLLUP (1, 2)}. */
  private void checkPosition(int index) {
    if (text.places.get(index).clause() != Clauses.Clause.SORT
        || !tokens.get(index - 1).isAny(BEFORE_GROUP)
        || !tokens.get(index).text().matches("[1-9]\\d{0,3}")) {
      return;
    }
    int key = index;
    while (!text.places.get(key).direct()) {
      key = text.places.get(key).opening();
      if (!Token.at(tokens, key - 1).isAny(BEFORE_GROUP)) {
        return;
      }
    }
    int select = text.places.get(key).select();
    List<Outputs.Column> columns =
        select >= 0 && text.beforeBy(key).is("group")
            ? outputs.ofSelect(select)
            : outputs.ofQuery(outputs.query(key));
    if (select >= 0
        && tokens.stream().anyMatch(token -> token.is("using"))
        && text.items(select).stream().anyMatch(item -> text.isStar(item.getValue() - 1))) {
      refuseMasked(
          "USING moves the columns of *, so sort by a name: a position that meant", columns);
    }
    int position = Integer.parseInt(tokens.get(index).text());
    refuseMasked("Grouping or sorting by", columns.stream().skip(position - 1L).limit(1).toList());
  }

  private static void refuseMasked(String use, List<Outputs.Column> columns) {
    for (Outputs.Column column : columns) {
      if (column.masked()) {
        throw Masks.refusal(use, column.origin());
      }
    }
  }
}
