package mcpdb.engine.jdbc;

import java.io.IOException;
import java.sql.SQLException;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.Connecting;

/** Opens one target's sessions. */
public interface SessionFactory<S extends JdbcSession> {
  /** Dials the target's route, logs in with its current credential, and applies its TLS policy. */
  S open() throws SQLException, IOException;

  /** Says which of name, port, TLS, login or database failed; see {@link Connecting}. */
  ToolException failure(SQLException cause);
}
