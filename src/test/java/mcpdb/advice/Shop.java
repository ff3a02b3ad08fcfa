package mcpdb.advice;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;

/** Tables for the tests of advice. */
final class Shop {
  static final IndexStatements CREATE =
      (table, keys) ->
          Optional.of(
              keys.stream()
                  .map(key -> key.column() + (key.descending() ? " DESC" : ""))
                  .collect(joining(", ", "CREATE INDEX ON " + table.name() + " (", ");")));

  private Shop() {}

  static Table table(String name, long rows, Index... indexes) {
    List<Column> columns =
        Stream.of("id int", "customer_id int", "status text", "total int", "notes json")
            .map(column -> column.split(" ", -1))
            .map(parts -> Column.field(parts[0], parts[1], ""))
            .toList();
    return new Table(
        TableName.of(name),
        "table",
        rows,
        "",
        columns,
        List.of(indexes),
        List.of(),
        Map.of(),
        Map.of());
  }

  static Index index(String name, String... columns) {
    return index(name, Index.Kind.PLAIN, "", true, columns);
  }

  static Index index(
      String name, Index.Kind kind, String predicate, boolean valid, String... columns) {
    return new Index(
        name,
        Stream.of(columns).map(column -> new Index.Key(column, false)).toList(),
        kind,
        "",
        predicate,
        "",
        false,
        valid);
  }

  /** As a reply has them. */
  static List<String> lines(List<Finding> findings) {
    return Findings.lines(findings, 100);
  }
}
