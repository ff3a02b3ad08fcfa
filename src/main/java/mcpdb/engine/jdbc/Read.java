package mcpdb.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/**
 * One statement to run, and what to do with its result.
 *
 * @param binds values for the {@code ?} marks of our own statements; a user's statement has none
 * @param maxRows the most rows that the handler will take; 0 for all
 * @param warnings receives the engine's warnings
 */
public record Read(
    String sql, List<String> binds, int maxRows, Handler handler, Consumer<String> warnings) {
  /** Takes a result. After a retry it is called again, and must start afresh. */
  public interface Handler {
    /** Returns false if it left rows unread. */
    boolean take(ResultSet rows) throws SQLException;
  }

  /** One of our own statements, read to its end. */
  public static Read of(String sql, List<String> binds, Consumer<Iterable<Row>> reader) {
    return new Read(sql, binds, 0, rows -> Row.readAll(rows, reader), warning -> {});
  }
}
