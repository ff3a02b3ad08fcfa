package mcpdb.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import mcpdb.domain.rows.ResultColumn;
import org.jspecify.annotations.Nullable;

/** A column's type, and the way to the engine's own text for its value in the current row. */
public record ColumnReader(ResultColumn.Type type, Cell cell) {
  /** Gives null for SQL null. */
  public interface Cell {
    @Nullable String read(ResultSet rows, int column) throws SQLException;
  }

  public static final ColumnReader BINARY =
      new ColumnReader(
          ResultColumn.Type.BINARY, (rows, column) -> ResultColumn.hex(rows.getBytes(column)));

  public static ColumnReader plain(ResultColumn.Type type) {
    return new ColumnReader(type, ResultSet::getString);
  }

  /** For a driver whose getBytes gives the engine's text, which need not be UTF-8. */
  public static ColumnReader asSent(ResultColumn.Type type) {
    return new ColumnReader(type, (rows, column) -> ResultColumn.textOrHex(rows.getBytes(column)));
  }

  /** From one of {@link Types}. */
  public static ResultColumn.Type typeOf(int jdbcType) {
    return switch (jdbcType) {
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB ->
          ResultColumn.Type.TEXT;
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.REAL,
          Types.FLOAT,
          Types.DOUBLE,
          Types.NUMERIC,
          Types.DECIMAL ->
          ResultColumn.Type.NUMBER;
      case Types.BIT, Types.BOOLEAN -> ResultColumn.Type.BOOLEAN;
      case Types.DATE, Types.TIME, Types.TIMESTAMP -> ResultColumn.Type.TEMPORAL;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          ResultColumn.Type.BINARY;
      default -> ResultColumn.Type.OTHER;
    };
  }
}
