package mcpdb.engine.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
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

  /** Empty for NULL. */
  public String text(String column) {
    Integer position = positions.get(column);
    return position == null ? "" : requireNonNullElse(cells[position], "");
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
  static boolean readAll(ResultSet rows, Consumer<Iterable<Row>> reader) throws SQLException {
    ResultSetMetaData header = rows.getMetaData();
    int width = header.getColumnCount();
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < width; i++) {
      positions.put(header.getColumnLabel(i + 1).toLowerCase(Locale.ROOT), i);
    }
    Cursor cursor = new Cursor(rows, positions, width);
    reader.accept(() -> cursor);
    if (cursor.failure != null) {
      throw cursor.failure;
    }
    return !cursor.hasNext();
  }

  private static final class Cursor implements Iterator<Row> {
    private final ResultSet rows;
    private final Map<String, Integer> positions;
    private final int width;
    private @Nullable Row ahead;
    private @Nullable SQLException failure;
    private boolean ended;

    Cursor(ResultSet rows, Map<String, Integer> positions, int width) {
      this.rows = rows;
      this.positions = positions;
      this.width = width;
    }

    @Override
    public boolean hasNext() {
      if (ahead == null && !ended) {
        try {
          ended = !rows.next();
          if (!ended) {
            @Nullable String[] cells = new String[width];
            for (int i = 0; i < width; i++) {
              cells[i] = rows.getString(i + 1);
            }
            ahead = new Row(positions, cells);
          }
        } catch (SQLException e) {
          failure = e;
          ended = true;
        }
      }
      return ahead != null;
    }

    @Override
    public Row next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Row row = requireNonNull(ahead);
      ahead = null;
      return row;
    }
  }
}
