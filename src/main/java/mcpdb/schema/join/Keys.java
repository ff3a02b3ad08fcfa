package mcpdb.schema.join;

import static java.util.Comparator.comparingInt;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Words;

/** The columns by which a table's rows can be referred to. */
final class Keys {
  private Keys() {}

  /** The primary key; without one, a unique key, or else a first column that is named like one. */
  static List<String> primary(Table table, Names names) {
    Optional<Index> primary =
        unique(table).filter(index -> index.kind() == Index.Kind.PRIMARY).findFirst();
    if (primary.isPresent()) {
      return primary.get().columns();
    }
    List<String> own = names.stems(table);
    Stream<Column> named =
        table.columns().stream()
            .filter(
                column ->
                    unique(table)
                        .noneMatch(
                            index ->
                                index.keys().size() > 1 && index.columns().contains(column.name())))
            .filter(
                column -> {
                  List<String> words = names.of(column.name());
                  return words.contains("id")
                      && words.stream()
                          .allMatch(word -> word.equals("id") || own.contains(Words.stem(word)))
                      && (words.size() == 1 || Names.stems(words).contains(Names.last(own)));
                });
    return named
        .findFirst()
        .map(column -> List.of(column.name()))
        .or(() -> unique(table).findFirst().map(Index::columns))
        .orElse(List.of());
  }

  /** The columns that are unique by themselves. */
  static Stream<Column> single(Table table) {
    return unique(table)
        .filter(index -> index.keys().size() == 1)
        .flatMap(index -> table.column(index.columns().get(0)).stream());
  }

  private static Stream<Index> unique(Table table) {
    return table.indexes().stream()
        .filter(
            index ->
                index.kind() != Index.Kind.PLAIN
                    && index.predicate().isEmpty()
                    && index.columns().stream().allMatch(name -> table.column(name).isPresent()));
  }

  static boolean isIndexed(Table table, String column) {
    for (Index index : table.indexes()) {
      for (Index.Key key : index.keys()) {
        if (key.column().equals(column)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the database makes its values, so that it refers to nothing. */
  static boolean isGenerated(Column column) {
    return column.extra().contains("auto")
        || column.extra().contains("identity")
        || column.defaultValue().startsWith("nextval(");
  }

  static boolean endsAUniqueKey(Table table, String column) {
    return unique(table).anyMatch(index -> Names.last(index.columns()).equals(column));
  }

  /**
   * The columns with which a key that is not unique becomes so, such as a tenant's, if the other
   * table has them too. Without a unique index, one that ends in the key tells.
   */
  static List<String> scope(Table table, Column key, Table other) {
    return (unique(table).anyMatch(index -> index.columns().contains(key.name()))
            ? unique(table).map(Index::columns).filter(columns -> columns.contains(key.name()))
            : table.indexes().stream()
                .map(Index::columns)
                .filter(columns -> columns.size() > 1 && Names.last(columns).equals(key.name())))
        .map(columns -> columns.stream().filter(name -> !name.equals(key.name())).toList())
        .filter(rest -> rest.stream().allMatch(name -> other.column(name).isPresent()))
        .min(comparingInt(List::size))
        .orElse(List.of());
  }
}
