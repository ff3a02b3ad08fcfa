package mcpdb.validation.mask;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.validation.sql.Token;

/** Tells which of a view's columns come from masked ones. */
final class ViewLineage {
  /** With these, a value could reach an item by another name, or a caller could steer a filter. */
  private static final Set<String> INDIRECT =
      Set.of("with", "array", "{", "pivot", "unpivot", "lateral", "apply", "values", "table");

  private ViewLineage() {}

  /**
   * Empty unless the query is one SELECT over plain tables, whose items can be followed one by one.
   */
  static Optional<Set<String>> maskedColumns(SqlText query, Relation view) {
    List<Token> tokens = query.tokens;
    List<Integer> selects =
        IntStream.range(0, tokens.size()).filter(i -> tokens.get(i).is("select")).boxed().toList();
    if (selects.size() != 1
        || query.sources.values().stream().anyMatch(List::isEmpty)
        || query.guarded().entrySet().stream()
            .anyMatch(each -> query.reachesUnnamed(each.getKey(), each.getValue()))) {
      return Optional.empty();
    }
    List<Map.Entry<Integer, Integer>> items = query.items(selects.get(0));
    int listEnd = items.get(items.size() - 1).getValue();
    for (int i = 0; i < tokens.size(); i++) {
      boolean outsideList = (i < selects.get(0) || i >= listEnd) && !query.isInSource(i);

      if (outsideList
          && (tokens.get(i).isAny(INDIRECT)
              || query.isStar(i)
              || (i >= listEnd && tokens.get(i).is("as")))) {
        return Optional.empty();
      }
    }
    List<Boolean> tainted = new ArrayList<>();
    Set<String> aliases = new HashSet<>();
    for (int known = -1; known != aliases.size(); ) {
      known = aliases.size();
      tainted.clear();
      for (Map.Entry<Integer, Integer> item : items) {
        if (!follow(query, item.getKey(), item.getValue(), aliases, tainted)) {
          return Optional.empty();
        }
      }
    }
    return tainted.size() != view.columns().size()
        ? Optional.empty()
        : Optional.of(
            IntStream.range(0, tainted.size())
                .filter(tainted::get)
                .mapToObj(i -> view.columns().get(i).name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
  }

  /**
   * Adds whether each column of one item is tainted. Some engines let one item use another's alias.
   * Returns false if the item cannot be followed.
   */
  private static boolean follow(
      SqlText query, int from, int to, Set<String> aliases, List<Boolean> tainted) {
    if (IntStream.range(from, to).anyMatch(query::isStar)) {
      if (to - from != 1 || query.sources.size() != 1) {
        return false;
      }
      Exposure only = query.guarded().values().iterator().next();
      only.relation().columns().stream()
          .filter(Relation.Field::inStar)
          .forEach(field -> tainted.add(only.masks(field.name())));
      return true;
    }
    Collection<Exposure> guarded = query.guarded().values();
    boolean uses =
        IntStream.range(from, to)
            .anyMatch(
                i -> {
                  String name = query.tokens.get(i).text();
                  boolean qualified = Token.at(query.tokens, i - 1).is(".");
                  return !Token.at(query.tokens, i - 1).is("as")
                      && ((!qualified
                              && (aliases.contains(name)
                                  || aliases.contains(name.split("\\.", 2)[0])))
                          || (guarded.stream().anyMatch(exposure -> query.names(exposure, i))
                              && !(qualified && query.belongsToPlainTable(i, false))));
                });
    if (uses) {
      IntStream.range(from, to)
          .filter(i -> i == to - 1 || Token.at(query.tokens, i - 1).is("as"))
          .forEach(i -> aliases.add(query.tokens.get(i).text()));
    }
    tainted.add(uses);
    return true;
  }
}
