package mcpdb.validation.sql;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** The tables and subqueries that one SELECT can name. */
final class SelectScope {
  /**
   * A table, or a subquery in its place.
   *
   * @param key that of a table in the shape, or a subquery's alias in parentheses
   * @param tables for a column's name, the keys of the tables whose own column it may be
   */
  record Item(String key, Function<String, List<String>> tables) {}

  private final Map<String, Item> items = new LinkedHashMap<>();
  private final @Nullable SelectScope outer;

  SelectScope(@Nullable SelectScope outer) {
    this.outer = outer;
  }

  void add(String alias, Item item) {
    items.put(alias, item);
  }

  /** The key of the column's item; empty if it could be one of several. */
  String relation(Column column) {
    if (column.getTable() == null) {
      return items.size() == 1 ? items.values().iterator().next().key() : "";
    }
    String alias = column.getTable().getUnquotedName();
    return find(alias).map(Item::key).orElse(alias);
  }

  /** The keys of the tables whose column it may be, nearest first. */
  List<String> tables(Column column) {
    String name = column.getUnquotedColumnName();
    if (column.getTable() != null) {
      return find(column.getTable().getUnquotedName())
          .map(item -> item.tables().apply(name))
          .orElse(List.of());
    }
    return Stream.concat(
            own(name).stream(), outer == null ? Stream.empty() : outer.tables(column).stream())
        .distinct()
        .toList();
  }

  List<String> own(String column) {
    return items.values().stream()
        .flatMap(item -> item.tables().apply(column).stream())
        .distinct()
        .toList();
  }

  /**
   * The columns that this scope's SELECT hands on unchanged, so that a condition outside reaches
   * their tables.
   */
  Function<String, List<String>> handedOn(PlainSelect select) {
    Map<String, List<String>> known = new HashMap<>();
    return name ->
        known.computeIfAbsent(
            name,
            unknown ->
                select.getSelectItems().stream()
                    .flatMap(item -> handedOn(item, name).stream())
                    .distinct()
                    .toList());
  }

  private List<String> handedOn(SelectItem<?> item, String name) {
    if (item.getExpression() instanceof AllColumns) {
      return own(name);
    }
    return item.getExpression() instanceof Column column
            && column.getUnquotedColumnName().equals(name)
            && (item.getAlias() == null || item.getAlias().getUnquotedName().equals(name))
        ? (column.getTable() == null ? own(name) : source(column))
        : List.of();
  }

  /** Within this scope alone, since the one around it may come to hold this SELECT. */
  private List<String> source(Column column) {
    Item item = items.get(column.getTable().getUnquotedName());
    return item == null ? List.of() : item.tables().apply(column.getUnquotedColumnName());
  }

  private Optional<Item> find(String alias) {
    return items.entrySet().stream()
        .filter(item -> item.getKey().equalsIgnoreCase(alias))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> outer == null ? Optional.empty() : outer.find(alias));
  }

  /** For a subquery that hands on no table's column. */
  static List<String> opaque(String column) {
    return List.of();
  }
}
