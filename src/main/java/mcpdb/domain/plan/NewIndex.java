package mcpdb.domain.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Texts;

/**
 * An index that does not exist yet.
 *
 * @param equalities how many of the first keys are compared for equality, and so may change places
 */
public record NewIndex(Table table, List<Key> keys, int equalities) {
  /** What a key must be able to find. All but the first two need an index of their own. */
  public enum Lookup {
    ORDER,
    PREFIX,
    SUBSTRING,
    CONTAINMENT,
    EUCLIDEAN,
    COSINE,
    INNER_PRODUCT;

    public boolean isOrdered() {
      return this == ORDER || this == PREFIX;
    }

    public boolean isDistance() {
      return this == EUCLIDEAN || this == COSINE || this == INNER_PRODUCT;
    }
  }

  /**
   * {@code template} is an expression around {@link QueryShape#COLUMN}, or empty for the bare
   * column. {@code nulls} is {@code first} or {@code last} where they must sort as the lowest
   * value, and otherwise empty.
   */
  public record Key(
      String column,
      String template,
      Lookup lookup,
      boolean descending,
      String nulls,
      Collation collation) {
    public Key(String column, String template, Lookup lookup, boolean descending) {
      this(column, template, lookup, descending, "", Collation.DEFAULT);
    }

    public Key under(Collation other) {
      return new Key(column, template, lookup, descending, nulls, other);
    }

    public static Key of(String column) {
      return new Key(column, "", Lookup.ORDER, false);
    }

    /** The column or expression, with the column's name quoted by {@code quote}. */
    public String render(UnaryOperator<String> quote) {
      return template.isEmpty()
          ? quote.apply(column)
          : template.replace(QueryShape.COLUMN, quote.apply(column));
    }
  }

  /**
   * How text is compared: as an index's {@link Index#extra} names it, and as the engine takes it.
   */
  public record Collation(String label, String definition) {
    public static final Collation DEFAULT = new Collation("", "");
  }

  public Collation collation() {
    return keys.get(0).collation();
  }

  public boolean placesNulls() {
    return keys.stream().anyMatch(key -> !key.nulls().isEmpty());
  }

  public static NewIndex of(Table table, List<Index.Key> keys) {
    return new NewIndex(
        table,
        keys.stream()
            .map(key -> new Key(key.column(), "", Lookup.ORDER, key.descending()))
            .toList(),
        0);
  }

  /** That of its last key, which decides the kind of index. */
  public Lookup lookup() {
    return keys.get(keys.size() - 1).lookup();
  }

  public boolean hasExpression() {
    return keys.stream().anyMatch(key -> !key.template().isEmpty());
  }

  /** The type of a key's column in lower case; empty if unknown. */
  public String type(Key key) {
    return table.column(key.column()).map(Column::type).orElse("").toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return keys.stream()
            .map(key -> key.render(name -> name))
            .collect(joining(", ", table.name() + "(", ")"))
        + (lookup() == Lookup.ORDER ? "" : " for " + Texts.label(lookup()) + " searches");
  }
}
