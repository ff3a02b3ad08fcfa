package mcpdb.domain.catalog;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A table, view, collection, index or Redis key, with the parts that were asked for.
 *
 * @param kind in the engine's terms, in lower case: table, view, collection, alias, hash
 * @param estimatedRows negative when unknown
 * @param properties structure that a schema comparison covers: a view's definition, a sorting key,
 *     a validator, a trigger, a policy, a partition
 * @param statistics figures of the moment, which it does not: a TTL, a sample's size
 */
public record Table(
    TableName name,
    String kind,
    long estimatedRows,
    String comment,
    List<Column> columns,
    List<Index> indexes,
    List<String> checks,
    Map<String, String> properties,
    Map<String, String> statistics) {

  public Table mapColumns(UnaryOperator<Column> change) {
    List<Column> changed = columns.stream().map(change).toList();
    return new Table(
        name, kind, estimatedRows, comment, changed, indexes, checks, properties, statistics);
  }

  /** With these properties added or replaced. */
  public Table withProperties(Map<String, String> more) {
    Map<String, String> changed = new LinkedHashMap<>(properties);
    changed.putAll(more);
    return new Table(
        name, kind, estimatedRows, comment, columns, indexes, checks, changed, statistics);
  }

  /** With a change to the names and values of its properties and statistics. */
  Table mapDefinitions(UnaryOperator<String> change) {
    return properties.isEmpty() && statistics.isEmpty()
        ? this
        : new Table(
            name,
            kind,
            estimatedRows,
            comment,
            columns,
            indexes,
            checks,
            map(properties, change),
            map(statistics, change));
  }

  private static Map<String, String> map(Map<String, String> texts, UnaryOperator<String> change) {
    Map<String, String> changed = new LinkedHashMap<>();
    texts.forEach(
        (name, value) ->
            changed.merge(change.apply(name), change.apply(value), (a, b) -> a + "; " + b));
    return changed.equals(texts) ? texts : changed;
  }

  public boolean isView() {
    return kind.endsWith("view");
  }

  /** The column of that name, or else one that differs only in letter case. */
  public Optional<Column> column(String wanted) {
    return columns.stream()
        .filter(c -> c.name().equals(wanted))
        .findFirst()
        .or(() -> columns.stream().filter(c -> c.name().equalsIgnoreCase(wanted)).findFirst());
  }

  /** Whether no two rows can agree on all of these columns. */
  public boolean isUnique(Collection<String> names) {
    return indexes.stream()
        .anyMatch(
            i ->
                i.kind() != Index.Kind.PLAIN
                    && i.valid()
                    && i.predicate().isEmpty()
                    && names.containsAll(i.columns()));
  }
}
