package mcpdb.engine.sql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import mcpdb.domain.rows.RowCursor;

/** Carries an engine's failure from a {@link RowCursor} to the session, which words it. */
public final class UncheckedSqlException extends RuntimeException {
  public UncheckedSqlException(SQLException cause) {
    super(cause);
  }

  public SQLException failure() {
    return (SQLException) requireNonNull(getCause());
  }
}
