package mcpdb.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Gives the engine's own text for one column of the current row, or null for SQL null. */
public interface CellReader {
  CellReader TEXT = ResultSet::getString;
  CellReader BINARY = (rows, column) -> hex(rows.getBytes(column));

  @Nullable String read(ResultSet rows, int column) throws SQLException;

  static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : "0x" + HexFormat.of().formatHex(bytes);
  }
}
