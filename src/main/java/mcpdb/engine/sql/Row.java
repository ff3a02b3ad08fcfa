package mcpdb.engine.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Interner;
import mcpdb.domain.rows.RowCursor;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * A row of one of our own statements, read by lower-case column name. A column that the statement
 * lacks reads as NULL.
 */
public final class Row {
  private final Map<String, Integer> positions;
  private final @Nullable String[] cells;

  private Row(Map<String, Integer> positions, @Nullable String[] cells) {
    this.positions = positions;
    this.cells = cells;
  }

  /** From the members of a JSON object. */
  public static Row of(Map<String, ?> members) {
    Map<String, Integer> positions = new HashMap<>();
    @Nullable String[] cells = new String[members.size()];
    members.forEach(
        (name, value) -> {
          cells[positions.size()] = Json.text(value);
          positions.put(name, positions.size());
        });
    return new Row(positions, cells);
  }

  boolean has(String column) {
    return positions.containsKey(column);
  }

  /** Empty for NULL. */
  public String text(String column) {
    Integer position = positions.get(column);
    return position == null ? "" : requireNonNullElse(cells[position], "");
  }

  /** With another text in a column, if it has that column. */
  public Row with(String column, UnaryOperator<String> change) {
    @Nullable String[] changed = cells.clone();
    Optional.ofNullable(positions.get(column))
        .ifPresent(position -> changed[position] = change.apply(text(column)));
    return new Row(positions, changed);
  }

  /** The same cells under other names. */
  Row withLayout(Map<String, Integer> other) {
    return new Row(other, cells);
  }

  /** Shares its texts with earlier rows, for a row that is kept. */
  Row interned(Interner<String> texts) {
    for (int i = 0; i < cells.length; i++) {
      String cell = cells[i];
      cells[i] = cell == null ? null : texts.intern(cell);
    }
    return this;
  }

  /** The first column, whatever its name. */
  public String first() {
    return requireNonNullElse(cells[0], "");
  }

  /** -1 for NULL. */
  public double figure(String column) {
    String text = text(column);
    return text.isEmpty() ? -1 : Double.parseDouble(text);
  }

  /** -1 for NULL. */
  public long count(String column) {
    return Math.round(figure(column));
  }

  public boolean flag(String column) {
    String text = text(column);
    return text.equals("1") || text.equals("t") || text.equals("true");
  }

  /** A column that holds a JSON array. */
  public List<String> list(String column) {
    String text = text(column);
    return text.isEmpty()
        ? List.of()
        : Json.list(Json.parse(text)).stream().map(Json::text).toList();
  }

  /** Lends the rows one at a time, so that a large catalog is never held twice. */
  static Stream<Row> stream(RowCursor rows) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < rows.columns().size(); i++) {
      positions.put(rows.columns().get(i).name().toLowerCase(Locale.ROOT), i);
    }
    return Stream.generate(() -> Optional.ofNullable(rows.next()))
        .takeWhile(Optional::isPresent)
        .map(cells -> new Row(positions, cells.orElseThrow()));
  }
}
