package mcpdb.domain.catalog;

import java.util.Collection;
import java.util.List;

/**
 * An index or key. Texts that do not apply are empty.
 *
 * @param method empty for the engine's ordinary ordered index
 * @param predicate the condition of a partial index
 * @param extra whatever else sets it apart, such as included columns or a TTL
 * @param constraint whether it backs a constraint other than by being unique, as an exclusion does
 * @param nullsNotDistinct whether a unique index admits only one null
 */
public record Index(
    String name,
    List<Key> keys,
    Kind kind,
    String method,
    String predicate,
    String extra,
    boolean constraint,
    boolean valid,
    boolean nullsNotDistinct) {
  public Index(
      String name,
      List<Key> keys,
      Kind kind,
      String method,
      String predicate,
      String extra,
      boolean constraint,
      boolean valid) {
    this(name, keys, kind, method, predicate, extra, constraint, valid, false);
  }

  /** What the index promises about its keys. */
  public enum Kind {
    PRIMARY,
    UNIQUE,
    PLAIN
  }

  /**
   * One key. Two keys serve the same lookups only if they are equal.
   *
   * @param column a column's plain name, or the text of an expression
   * @param collation empty for the column's own
   * @param operatorClass empty for the type's default
   * @param nulls {@code first} or {@code last}; empty where the direction puts them
   */
  public record Key(
      String column, boolean descending, String collation, String operatorClass, String nulls) {
    public Key(String column, boolean descending) {
      this(column, descending, "", "", "");
    }

    /** Whether it compares values as a plain condition on the column does. */
    public boolean comparesPlainly() {
      return collation.isEmpty() && operatorClass.isEmpty();
    }
  }

  public List<String> columns() {
    return keys.stream().map(Key::column).toList();
  }

  /** Whether dropping it would stop a rule from being enforced. */
  public boolean enforcesConstraint() {
    return constraint || kind != Kind.PLAIN;
  }

  /** Whether it can look rows up by exactly these columns, in any order. */
  public boolean startsWith(Collection<String> names) {
    return isOrdinary()
        && keys.size() >= names.size()
        && columns().subList(0, names.size()).containsAll(names);
  }

  /** Whether it orders every row of the table by its keys. */
  public boolean isOrdinary() {
    return valid
        && method.isEmpty()
        && predicate.isEmpty()
        && keys.stream().allMatch(Key::comparesPlainly);
  }
}
