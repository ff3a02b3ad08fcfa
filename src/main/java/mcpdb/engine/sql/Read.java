package mcpdb.engine.sql;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowCursor;
import org.jspecify.annotations.Nullable;

/**
 * One statement to run, and what to do with its result.
 *
 * @param binds values for the {@code ?} marks of our own statements; a user's statement has none
 * @param maxRows the most rows that the handler will take; 0 for all, which are then streamed
 * @param warnings receives the engine's warnings
 */
public record Read(
    Purpose purpose,
    String sql,
    List<String> binds,
    int maxRows,
    Handler handler,
    Consumer<String> warnings) {
  /** Why the statement is sent. */
  public enum Purpose {
    /** For the user's data. */
    ROWS,
    /** For the plan of a user's statement. */
    PLAN,
    /** For the same, with the figures of a real run. */
    ANALYSIS,
    /** One of our own, about the database. */
    CATALOG
  }

  /** Takes a result. After a retry it is called again, and must start afresh. */
  public interface Handler {
    /** Returns false if it left rows unread. */
    boolean take(RowCursor rows);
  }

  /**
   * The same read, with every value passed through a mask. Its warnings say so if that changes one.
   */
  Read withCells(UnaryOperator<String> mask) {
    return withHandler(
        rows ->
            handler.take(
                new RowCursor() {
                  @Override
                  public List<ResultColumn> columns() {
                    return rows.columns();
                  }

                  @Override
                  public @Nullable String @Nullable [] next() {
                    @Nullable String[] cells = rows.next();
                    for (int i = 0; cells != null && i < cells.length; i++) {
                      String cell = cells[i];
                      cells[i] = cell == null ? null : mask.apply(cell);
                      if (!Objects.equals(cell, cells[i])) {
                        warnings.accept("passwords masked in " + columns().get(i).name());
                      }
                    }
                    return cells;
                  }
                }));
  }

  /** The same statement, whose result goes elsewhere. */
  public Read withHandler(Handler other) {
    return new Read(purpose, sql, binds, maxRows, other, warnings);
  }

  /** A statement that is read to its end. */
  public static Read whole(Purpose purpose, String sql, Handler handler) {
    return new Read(purpose, sql, List.of(), 0, handler, warning -> {});
  }

  /** {@code reader} must take every row. */
  public static Read catalog(String sql, List<String> binds, Consumer<Stream<Row>> reader) {
    return new Read(
        Purpose.CATALOG,
        sql,
        binds,
        0,
        rows -> {
          reader.accept(Row.stream(rows));
          return true;
        },
        warning -> {});
  }

  /** A read that puts its rows into a list. */
  public static Read collecting(Purpose purpose, String sql, List<Row> into) {
    return whole(
        purpose,
        sql,
        rows -> {
          into.clear();
          Row.stream(rows).forEach(into::add);
          return true;
        });
  }
}
