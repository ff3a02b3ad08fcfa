package mcpdb.schema;

import static java.util.stream.Collectors.joining;
import static mcpdb.domain.text.Texts.part;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.SchemaObject;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.BoundValues;
import mcpdb.domain.text.Texts;

/** Words a table's parts, close to how DDL would, with names quoted as the engine needs them. */
public record TableText(UnaryOperator<String> quote) {
  /** A table that hundreds refer to would bury its own columns. */
  private static final int MOST_REFERENCES = 30;

  private static final int PARTITIONS_AT_EACH_END = 6;
  private static final int LONGEST_LIST = 1500;

  public List<String> describe(Table table, List<ForeignKey> foreignKeys) {
    List<String> lines = new ArrayList<>();
    lines.add(heading(table) + comment(table.comment()));
    lines.addAll(
        FieldGroups.lines(
            table.columns(),
            column ->
                "  "
                    + quote.apply(column.name())
                    + " "
                    + column(column)
                    + comment(column.comment()),
            this::column));
    List<String> readable =
        table.columns().stream()
            .filter(column -> !column.is(Column.Trait.UNREADABLE))
            .map(column -> quote.apply(column.name()))
            .toList();
    if (readable.size() < table.columns().size()) {
      lines.add(
          readable.isEmpty()
              ? "this account may not read it"
              : "this account may read only: " + String.join(", ", readable));
    }
    table.indexes().forEach(index -> lines.add(index(table, index, true)));
    table.checks().forEach(check -> lines.add("check " + check));
    foreignKeys.stream()
        .filter(key -> key.from().equals(table.name()))
        .forEach(key -> lines.add(foreignKey(key)));
    List<String> incoming =
        foreignKeys.stream()
            .filter(key -> key.to().equals(table.name()))
            .map(key -> name(key.from()) + names(key.columns()) + " -> " + names(key.toColumns()))
            .toList();
    Texts.some(incoming, MOST_REFERENCES, rest -> rest + " more: see find_joins")
        .forEach(line -> lines.add("referenced by " + line));
    lines.addAll(properties(table));
    table
        .statistics()
        .forEach((name, value) -> lines.add(name + ": " + Texts.shorten(value, LONGEST_LIST)));
    return lines;
  }

  /** Of many partitions, the first and the last tell the scheme and the span. */
  private static List<String> properties(Table table) {
    List<String> lines = new ArrayList<>();
    List<String> partitions = new ArrayList<>();
    table
        .properties()
        .forEach(
            (name, value) ->
                (name.startsWith("partition ")
                            && !name.equals("partition of")
                            && !name.equals("partition key")
                        ? partitions
                        : lines)
                    .add(name + ": " + value));
    int spare = partitions.size() - 2 * PARTITIONS_AT_EACH_END;
    if (spare > 1) {
      partitions.subList(PARTITIONS_AT_EACH_END, PARTITIONS_AT_EACH_END + spare).clear();
      partitions.add(PARTITIONS_AT_EACH_END, "… " + spare + " more partitions");
    }
    lines.addAll(partitions);
    return lines;
  }

  /** A heading, and then the source as it was written. */
  public List<String> describe(SchemaObject object) {
    return Stream.concat(
            Stream.of(title(object) + part(" ", object.summary()) + comment(object.comment())),
            object.definition().lines())
        .toList();
  }

  /** What tells it from every other object. */
  String title(SchemaObject object) {
    return object.kind()
        + " "
        + name(object.name())
        + (object.isRoutine() ? "(" + object.arguments() + ")" : "");
  }

  /** On one line: its size and indexes. */
  public String outline(Table table) {
    return Stream.concat(
            Stream.of(heading(table)),
            table.indexes().stream().map(index -> index(table, index, true)))
        .collect(joining("; "));
  }

  private String heading(Table table) {
    return table.kind()
        + " "
        + name(table.name())
        + (table.estimatedRows() < 0
            ? ""
            : " (~" + Texts.count(table.estimatedRows(), "row") + ")");
  }

  /** Without its name and comment. */
  String column(Column column) {
    return column.type()
        + labels(column)
        + (column.nullable() ? "" : " not null")
        + part(" default ", column.defaultValue())
        + part(" ", column.extra());
  }

  private static String labels(Column column) {
    return column.enumLabels().isEmpty()
        ? ""
        : column.enumLabels().stream()
            .map(BoundValues::literal)
            .collect(joining(",", " enum(", ")"));
  }

  String index(Table table, Index index, boolean named) {
    String title =
        switch (index.kind()) {
          case PRIMARY -> "primary key";
          case UNIQUE -> "unique";
          case PLAIN -> "index";
        };

    String keys = index.keys().stream().map(key -> key(table, key)).collect(joining(", "));
    return title
        + (named && index.kind() != Index.Kind.PRIMARY ? " " + quote.apply(index.name()) : "")
        + " ("
        + keys
        + ")"
        + (index.nullsNotDistinct() ? " nulls not distinct" : "")
        + part(" using ", index.method())
        + part(" ", index.extra())
        + part(" where ", index.predicate())
        + (index.valid() ? "" : " INVALID");
  }

  /** A key that is no column's name is an expression, and stands as it is. */
  private String key(Table table, Index.Key key) {
    String text = table.column(key.column()).isPresent() ? quote.apply(key.column()) : key.column();
    return text
        + part(" collate ", key.collation().isEmpty() ? "" : quote.apply(key.collation()))
        + part(" ", key.operatorClass())
        + (key.descending() ? " desc" : "")
        + part(" nulls ", key.nulls());
  }

  String foreignKey(ForeignKey key) {
    return "foreign key "
        + names(key.columns())
        + " -> "
        + name(key.to())
        + names(key.toColumns())
        + part(" ", key.actions());
  }

  private String name(TableName name) {
    return name.render(quote);
  }

  private String names(List<String> columns) {
    return columns.stream().map(quote).collect(joining(", ", "(", ")"));
  }

  private static String comment(String text) {
    return part(" -- ", Texts.brief(text, 500));
  }
}
