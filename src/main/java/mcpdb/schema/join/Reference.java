package mcpdb.schema.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Words;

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
        (last.matches(".*[^su]s") && !column.type().contains("array") && !KeyType.isArray(column))
            || (last.equals("order") && reading.subject().size() > 1);
    return (keys.convention.namesBarely() ? 0.12 : 0.3)
        + (isIndexed() ? 0 : 0.3)
        + (KeyType.of(column) == KeyType.TEXT ? 0.1 : 0)
        + (KeyType.isArray(column) && KeyType.of(column) == KeyType.INTEGER ? 0.25 : 0)
        + (other ? 2 : 0);
  }

  /**
   * The parent's column of the same name and type. Either it is unique and this one is not, or the
   * name says that both hold the parent's code, as {@code room_number} does.
   */
  Optional<SchemaKeys.Target> sameName(Table parent, double doubt) {
    return parent
        .column(column.name())
        .filter(
            key ->
                KeyType.of(column).canReferTo(KeyType.of(key))
                    && ((parent.isUnique(List.of(key.name()))
                            && !table.isUnique(List.of(column.name())))
                        || isCodeOf(parent)))
        .map(key -> new SchemaKeys.Target(parent, key, List.of(), doubt));
  }

  /** An id counts only if the parent's primary key has another type. */
  private boolean isCodeOf(Table parent) {
    List<String> words = Words.of(column.name());
    String last = Names.last(words);
    return words.size() > 1
        && (Vocabulary.CODES.contains(last)
            || last.equals("name")
            || (last.equals("id")
                && Names.stems(words.subList(0, words.size() - 1)).equals(keys.aliases.core(parent))
                && keys.primary(parent)
                    .filter(own -> !KeyType.of(column).canReferTo(KeyType.of(own.key())))
                    .isPresent()))
        && keys.aliases.isAlike(words.subList(0, words.size() - 1), parent);
  }

  /** As in {@code orders_count}, which is named after a table but refers to none of its rows. */
  boolean isCount() {
    return !isMarked() && Vocabulary.COUNTS.contains(Names.last(reading.subject()));
  }

  /**
   * The rest of a composite key is joined wherever the table has columns of the same names, perhaps
   * after the same words as this one.
   */
  Link to(SchemaKeys.Target target, Link.Origin origin) {
    List<String> own = new ArrayList<>();
    List<String> theirs = new ArrayList<>();
    String lead = column.name().substring(0, column.name().lastIndexOf('_') + 1);
    for (String name :
        target.scope().isEmpty() && !reading.marker().equals("id")
            ? Keys.scope(target.table(), target.key(), table)
            : target.scope()) {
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
            + (own.size() < target.scope().size() ? 0.15 : 0)
            + (isOutdone(target.key()) ? 0.4 : 0);
    own.add(column.name());
    theirs.add(target.key().name());
    return Link.guessed(table, own, target.table(), theirs, origin, Math.max(0, doubt));
  }

  /** Whether it is its table's primary key, and bears the table's whole name. */
  boolean isOwnKeyByName() {
    return table.isUnique(List.of(column.name()))
        && keys.primary(table).filter(own -> own.key().equals(column)).isPresent()
        && Names.stems(reading.subject()).equals(keys.aliases.core(table));
  }

  /**
   * Whether another column of the table has the same subject and the very name of the key, as
   * {@code order_id} has beside {@code order_seq}.
   */
  private boolean isOutdone(Column key) {
    return !key.name().equalsIgnoreCase(column.name())
        && keys.convention.read(key.name()).subject().equals(reading.subject())
        && table.column(key.name()).isPresent();
  }
}
