package mcpdb.advice;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.NewIndex.Lookup;

/** Tells whether a table already has an index that does what a new one would. */
final class Coverage {
  private static final Pattern WORD = Pattern.compile("'[^']*+'|[\\p{L}\\d_]++");

  /** Engines reword an expression's casts and JSON operators when they store it. */
  private static final Pattern REWORDED =
      Pattern.compile("cast|as|int|integer|bigint|numeric|text|boolean|trim|json_\\w+");

  private static final Map<Lookup, String> METRICS =
      Map.of(Lookup.EUCLIDEAN, "l2|^$", Lookup.COSINE, "cosine", Lookup.INNER_PRODUCT, "_ip_");

  private Coverage() {}

  /** The index, unless the table has its like. */
  static Optional<NewIndex> missing(NewIndex wanted) {
    return covers(wanted) ? Optional.empty() : Optional.of(wanted);
  }

  static boolean covers(NewIndex wanted) {
    List<NewIndex.Key> equal = wanted.keys().subList(0, wanted.equalities());
    List<String> bare =
        equal.stream().filter(key -> key.template().isEmpty()).map(NewIndex.Key::column).toList();
    return (!bare.isEmpty()
            && wanted.collation().label().isEmpty()
            && wanted.table().isUnique(bare))
        || usable(wanted).anyMatch(index -> serves(index, wanted));
  }

  /**
   * Whether an index also has the first {@code sorted} keys after the equalities, each in the
   * wanted direction or each in the opposite one.
   */
  static boolean coversOrder(NewIndex wanted, int sorted) {
    return sorted < 2
        ? covers(wanted)
        : usable(wanted).anyMatch(index -> serves(index, wanted) && sorts(index, wanted, sorted));
  }

  private static boolean sorts(Index index, NewIndex wanted, int sorted) {
    int first = wanted.equalities();
    IntPredicate reversed =
        at -> index.keys().get(at).descending() != wanted.keys().get(at).descending();
    return index.keys().size() >= first + sorted
        && IntStream.range(first, first + sorted)
            .allMatch(
                at ->
                    matches(index, index.keys().get(at), wanted.keys().get(at))
                        && reversed.test(at) == reversed.test(first));
  }

  private static Stream<Index> usable(NewIndex wanted) {
    return wanted.table().indexes().stream()
        .filter(index -> index.valid() && index.predicate().isEmpty());
  }

  /**
   * An ordered index must start with the equalities, in any order, and go on with the first of the
   * other keys.
   */
  private static boolean serves(Index index, NewIndex wanted) {
    int equal = wanted.equalities();
    if (!index.extra().contains(wanted.collation().label())) {
      return false;
    }
    if (index.method().equals("hash") && equal == 1 && wanted.keys().size() == 1) {
      return index.columns().equals(List.of(wanted.keys().get(0).render(name -> name)));
    }
    if (!wanted.lookup().isOrdered()) {
      return index.keys().stream().anyMatch(key -> matches(index, key, wanted.keys().get(0)));
    }
    return index.keys().size() >= Math.min(equal + 1, wanted.keys().size())
        && wanted.keys().subList(0, equal).stream()
            .allMatch(
                key ->
                    index.keys().subList(0, equal).stream()
                        .anyMatch(other -> matches(index, other, key)))
        && (equal == wanted.keys().size()
            || matches(index, index.keys().get(equal), wanted.keys().get(equal)));
  }

  /** Words for an index that would serve if it were valid; or empty. */
  static String invalid(NewIndex wanted) {
    return wanted.table().indexes().stream()
        .filter(index -> !index.valid() && serves(index, wanted))
        .findFirst()
        .map(
            index ->
                "; the index "
                    + index.name()
                    + " is INVALID: unless it is still being built, its build failed, so find out why and drop it first")
        .orElse("");
  }

  private static boolean matches(Index index, Index.Key key, NewIndex.Key wanted) {
    String method = index.method();
    boolean same =
        wanted.template().isEmpty()
            ? key.column().equals(wanted.column())
            : words(key.column()).containsAll(words(wanted.render(name -> name)))
                && !key.column().equals(wanted.column());
    return same
        && switch (wanted.lookup()) {
          case ORDER ->
              method.isEmpty()
                  && key.comparesPlainly()
                  && (wanted.nulls().isEmpty() || !key.nulls().isEmpty());
          case PREFIX ->
              method.isEmpty() && (!key.comparesPlainly() || index.extra().contains("collate"));
          case SUBSTRING -> key.operatorClass().contains("trgm");
          case CONTAINMENT -> method.matches("gin|gist");
          case EUCLIDEAN, COSINE, INNER_PRODUCT ->
              method.equals("vector")
                  || (!method.isEmpty()
                      && Pattern.compile(METRICS.get(wanted.lookup()))
                          .matcher(key.operatorClass())
                          .find());
        };
  }

  private static Set<String> words(String expression) {
    return WORD.matcher(expression.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .filter(word -> !REWORDED.matcher(word).matches())
        .collect(Collectors.toSet());
  }
}
