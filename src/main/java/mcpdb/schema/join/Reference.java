package mcpdb.schema.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;

/** A column that may refer to another table, with its name taken apart. */
record Reference(
    Table table, Column column, Convention.Reading reading, String prefix, SchemaKeys keys) {
  /** The words of its name, without the prefix of its table's columns. */
  List<String> subject() {
    return reading.after(prefix);
  }

  boolean isMarked() {
    return !reading.marker().isEmpty();
  }

  boolean isIndexed() {
    return Keys.isIndexed(table, column.name());
  }

  /** The doubt in a name without a marker, which may as well be a flag, a count or a label. */
  double unmarked() {
    if (isMarked() || KeyType.of(column).isUniversal()) {
      return 0;
    }
    String last = Names.last(reading.subject());
    // A plural is a count, and "sort_order" is a position.
    boolean other =
        (last.matches(".*[^su]s") && !column.type().contains("array"))
            || (last.equals("order") && reading.subject().size() > 1);
    return (keys.convention.namesBarely() ? 0.12 : 0.3)
        + (isIndexed() ? 0 : 0.3)
        + (KeyType.of(column) == KeyType.TEXT ? 0.1 : 0)
        + (other ? 2 : 0);
  }

  /** The parent's unique column of the same name and type, where this one is not unique itself. */
  Optional<SchemaKeys.Target> sameName(Table parent, double doubt) {
    return Keys.single(parent)
        .filter(
            key ->
                key.name().equalsIgnoreCase(column.name())
                    && KeyType.of(column).canReferTo(KeyType.of(key))
                    && !table.isUnique(List.of(column.name())))
        .findFirst()
        .map(key -> new SchemaKeys.Target(parent, key, List.of(), doubt));
  }

  /**
   * The rest of a composite key is joined wherever the table has columns of the same names, perhaps
   * after the same words as this one.
   */
  Link to(SchemaKeys.Target target, Link.Origin origin) {
    List<String> own = new ArrayList<>();
    List<String> theirs = new ArrayList<>();
    String lead = column.name().substring(0, column.name().lastIndexOf('_') + 1);
    for (String name : target.scope()) {
      table
          .column(lead + name)
          .or(() -> table.column(name))
          .filter(same -> !same.equals(column))
          .ifPresent(
              same -> {
                own.add(same.name());
                theirs.add(name);
              });
    }
    double doubt =
        target.doubt()
            + (KeyType.isTooSmall(column, target.key()) ? (isIndexed() ? 0.1 : 0.4) : 0)
            + (own.size() < target.scope().size() ? 0.15 : 0);
    own.add(column.name());
    theirs.add(target.key().name());
    return Link.guessed(table, own, target.table(), theirs, origin, Math.max(0, doubt));
  }
}
