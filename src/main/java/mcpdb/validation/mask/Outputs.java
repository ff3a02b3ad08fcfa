package mcpdb.validation.mask;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import mcpdb.domain.mask.Masks;
import mcpdb.validation.sql.Token;

/** The columns that each SELECT gives, in order, with stars spelled out. */
final class Outputs {
  /**
   * @param origin the masked column that it holds, or empty
   */
  record Column(String name, String origin) {
    boolean masked() {
      return !origin.isEmpty();
    }
  }

  /** Nested stars can double the columns at each level. */
  private static final int MOST_COLUMNS = 10_000;

  private final SqlText text;
  private final List<Token> tokens;
  private final Map<Integer, String> selected;
  private final Map<Integer, List<Column>> known = new HashMap<>();

  /** {@code selected} has the tokens that select a masked column by name, with their origins. */
  Outputs(SqlText text, Map<Integer, String> selected) {
    this.text = text;
    this.tokens = text.tokens;
    this.selected = selected;
  }

  /** The parenthesis around the whole query that a token is in, with all its UNIONs, or -1. */
  int query(int index) {
    int opening = text.places.get(index).opening();
    Token before = Token.at(tokens, opening - 1);
    boolean arm =
        opening >= 0
            && (before.is("(")
                || (text.places.get(opening).clause() == Clauses.Clause.NONE
                    && !before.isAny(Set.of("as", "materialized"))));
    return arm ? query(opening) : opening;
  }

  /** A UNION's columns have the first SELECT's names, and the masks of all. */
  List<Column> ofQuery(int query) {
    List<Column> merged = new ArrayList<>();
    for (int select = query + 1; select < tokens.size(); select++) {
      if (tokens.get(select).is("select") && query(select) == query) {
        List<Column> arm = ofSelect(select);
        for (int i = 0; i < arm.size(); i++) {
          if (i == merged.size()) {
            merged.add(arm.get(i));
          } else if (arm.get(i).masked()) {
            merged.set(i, new Column(merged.get(i).name(), arm.get(i).origin()));
          }
        }
      }
    }
    return merged;
  }

  List<Column> ofSelect(int select) {
    List<Column> columns = new ArrayList<>();
    // Set first, since a WITH query may read itself.
    List<Column> earlier = known.putIfAbsent(select, columns);
    if (earlier != null) {
      return earlier;
    }
    for (Map.Entry<Integer, Integer> item : text.items(select)) {
      int last = item.getValue() - 1;
      if (tokens.get(last).is("*")) {
        columns.addAll(star(select, tokens.get(last - 1).is(".") ? name(last - 2) : ""));
      } else {
        columns.add(
            new Column(
                name(last),
                IntStream.rangeClosed(item.getKey(), last)
                    .filter(selected::containsKey)
                    .mapToObj(i -> selected.getOrDefault(i, ""))
                    .findFirst()
                    .orElse("")));
      }
      if (columns.size() > MOST_COLUMNS) {
        throw Masks.unanalysable("the statement selects more than " + MOST_COLUMNS + " columns");
      }
    }
    return columns;
  }

  List<Column> star(int select, String qualifier) {
    return inputs(select).entrySet().stream()
        .filter(input -> qualifier.isEmpty() || qualifier.equals(name(input.getKey())))
        .flatMap(input -> input.getValue().stream())
        .limit(MOST_COLUMNS + 1L)
        .toList();
  }

  /** The columns of each table or query in a SELECT's FROM, by the index of its alias. */
  Map<Integer, List<Column>> inputs(int select) {
    Map<Integer, List<Column>> inputs = new TreeMap<>();
    text.sources.forEach(
        (source, exposures) -> {
          if (text.places.get(source.start()).select() == select) {
            inputs.put(
                source.alias(), exposures.isEmpty() ? ofWith(source) : ofTable(exposures.get(0)));
          }
        });
    for (int i = select + 1; i < tokens.size() - 1; i++) {
      if (text.places.get(i).select() == select
          && text.places.get(i).clause() == Clauses.Clause.FROM
          && tokens.get(i - 1).isAny(Clauses.BEFORE_SOURCE)
          && tokens.get(i).is("(")
          && tokens.get(i + 1).isAny(Set.of("select", "with"))) {
        int after = text.closing(i);
        while (Token.at(tokens, after).isAny(Set.of(")", "as"))) {
          after++;
        }
        inputs.put(after, ofQuery(query(i + 1)));
      }
    }
    return inputs;
  }

  private List<Column> ofWith(Source source) {
    return IntStream.range(0, source.start())
        .filter(
            i ->
                text.places.get(i).clause() == Clauses.Clause.NONE
                    && name(i).equals(name(source.start()))
                    && Token.at(tokens, i + 1).is("as"))
        .flatMap(
            i -> IntStream.range(i, source.start()).filter(j -> tokens.get(j).is("(")).limit(1))
        .mapToObj(this::ofQuery)
        .findFirst()
        .orElse(List.of());
  }

  private static List<Column> ofTable(Exposure exposure) {

    return exposure.relation().columns().stream()
        .filter(Relation.Field::inStar)
        .map(field -> field.name().toLowerCase(Locale.ROOT))
        .map(
            name ->
                new Column(
                    name,
                    exposure.masks(name) && exposure.condition().isEmpty()
                        ? exposure.origin(name)
                        : ""))
        .toList();
  }

  String name(int index) {
    Token token = Token.at(tokens, index);
    return token.isName() ? token.folded() : "";
  }
}
