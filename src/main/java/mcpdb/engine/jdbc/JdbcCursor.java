package mcpdb.engine.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowCursor;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;

/** A JDBC result as a cursor. */
record JdbcCursor(
    ResultSet rows, List<ResultColumn> columns, List<ColumnReader> readers, Lease lease)
    implements RowCursor {
  @Override
  public @Nullable String @Nullable [] next() {
    lease.checkActive();
    try {
      if (!rows.next()) {
        return null;
      }
      @Nullable String[] cells = new String[readers.size()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = readers.get(i).cell().read(rows, i + 1);
      }
      return cells;
    } catch (SQLException e) {
      throw new UncheckedSqlException(e);
    }
  }
}
