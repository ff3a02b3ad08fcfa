package mcpdb.engine.sqlserver;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Objects;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * Gives values as SQL Server writes them. The driver's own texts pass through the JVM's zone, and
 * put decimals in exponents.
 */
final class SqlServerCells {
  /**
   * Ends the name of the column in which FOR XML and FOR JSON send one document, a piece to a row.
   */
  private static final String DOCUMENT = "_F52E2B61-18A1-11d1-B105-00805F49916B";

  /** The most that a type other than text, xml or a {@code (max)} one can hold. */
  private static final int SHORT_VALUE = 8000;

  private final Sockets sockets;

  SqlServerCells(Sockets sockets) {
    this.sockets = sockets;
  }

  ColumnReader reader(ResultSetMetaData header, int column) throws SQLException {
    return new ColumnReader(
        ColumnReader.typeOf(header.getColumnType(column)), cell(header, column));
  }

  private ColumnReader.Cell cell(ResultSetMetaData header, int column) throws SQLException {
    if (header.getColumnCount() == 1 && header.getColumnLabel(column).endsWith(DOCUMENT)) {
      return this::document;
    }
    int scale = header.getScale(column);
    String time = "HH:mm:ss" + (scale > 0 && scale < 10 ? "." + "S".repeat(scale) : "");
    return switch (header.getColumnType(column)) {
      case Types.DATE -> temporal(LocalDate.class, "uuuu-MM-dd");
      case Types.TIME -> temporal(LocalTime.class, time);
      case Types.TIMESTAMP -> temporal(LocalDateTime.class, "uuuu-MM-dd " + time);
      case Types.DECIMAL, Types.NUMERIC, microsoft.sql.Types.SQL_VARIANT -> SqlServerCells::object;
      case Types.BINARY,
          microsoft.sql.Types.GEOMETRY,
          microsoft.sql.Types.GEOGRAPHY,
          Types.VARBINARY,
          Types.LONGVARBINARY ->
          this::binary;
      case Types.VARCHAR, Types.NVARCHAR ->
          header.getPrecision(column) > SHORT_VALUE ? this::longText : ResultSet::getString;
      case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.SQLXML, microsoft.sql.Types.JSON ->
          this::longText;
      default -> ResultSet::getString;
    };
  }

  private static ColumnReader.Cell temporal(
      Class<? extends TemporalAccessor> type, String pattern) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    return (rows, column) -> {
      TemporalAccessor value = rows.getObject(column, type);
      return value == null ? null : format.format(value);
    };
  }

  private static @Nullable String object(ResultSet rows, int column) throws SQLException {
    Object value = rows.getObject(column);
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    if (value instanceof Boolean bit) {
      return bit ? "1" : "0";
    }
    return value instanceof byte[] bytes ? ResultColumn.hex(bytes) : Objects.toString(value, null);
  }

  private @Nullable String binary(ResultSet rows, int column) throws SQLException {
    try (InputStream in = rows.getBinaryStream(column)) {
      if (in == null) {
        return null;
      }
      byte[] bytes = in.readNBytes(Limits.MAX_BUFFERED_BYTES + 1);
      if (bytes.length > Limits.MAX_BUFFERED_BYTES) {
        throw tooLarge();
      }
      return ResultColumn.hex(bytes);
    } catch (IOException e) {
      throw broken(e);
    }
  }

  private @Nullable String longText(ResultSet rows, int column) throws SQLException {
    StringBuilder text = new StringBuilder();
    return append(rows, column, text) ? text.toString() : null;
  }

  private @Nullable String document(ResultSet rows, int column) throws SQLException {
    StringBuilder text = new StringBuilder();
    boolean present = false;
    do {
      present |= append(rows, column, text);
    } while (rows.next());
    return present ? text.toString() : null;
  }

  /** Returns false for NULL. */
  private boolean append(ResultSet rows, int column, StringBuilder text) throws SQLException {
    try (Reader in = rows.getCharacterStream(column)) {
      if (in == null) {
        return false;
      }
      char[] piece = new char[1024];
      for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
        if (text.append(piece, 0, count).length() > Limits.MAX_BUFFERED_BYTES) {
          throw tooLarge();
        }
      }
      return true;
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /** Cuts the link first, since closing the value's stream would read the rest of it. */
  private ToolException tooLarge() throws SQLException {
    sockets.cut();
    return ToolException.tooLarge("one value");
  }

  private static SQLException broken(IOException cause) {
    return new SQLException(cause.getMessage(), "08S01", cause);
  }
}
