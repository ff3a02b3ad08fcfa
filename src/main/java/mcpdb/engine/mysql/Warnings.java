package mcpdb.engine.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.sql.Read;

/** Hands the server's warnings about a user's statement to its read. */
final class Warnings {
  private static final String SHOW = "SHOW WARNINGS";
  private static final int REWRITTEN_QUERY = 1003;
  private static final int VALUE_DROPPED = 1301;
  private final JdbcConnection connection;
  private final Lockdown lockdown;

  /**
   * Whether the last answer counted any. MariaDB otherwise still lists those of an earlier
   * statement.
   */
  private boolean counted;

  Warnings(JdbcConnection connection, Lockdown lockdown) {
    this.connection = connection;
    this.lockdown = lockdown;
  }

  void noteAnswer() {
    counted = ((NativeSession) connection.getSession()).getProtocol().getWarningCount() > 0;
  }

  /** Costs a round trip only if the answer counted some. */
  void ask(Statement statement, Read read, Lease lease) throws SQLException {
    long start = System.nanoTime();
    SQLWarning first = statement.getWarnings();
    if (first != null) {
      lease.trace(SHOW, start);
    }
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      report(warning.getErrorCode(), String.valueOf(warning.getMessage()), read);
    }
    reportModes(read);
  }

  /** For a read whose answer cannot be waited for. */
  Script.Step step(Read read) {
    return new Script.Step(
        SHOW,
        List.of(),
        read,
        statement -> {
          ResultSet rows = statement.getResultSet();
          while (rows.next()) {
            if (counted && !rows.getString("Level").equals("Error")) {
              report(rows.getInt("Code"), rows.getString("Message"), read);
            }
          }
          reportModes(read);
        });
  }

  private static void report(int code, String message, Read read) {
    if (code == VALUE_DROPPED) {
      throw ToolException.failed(
          message + " [1301], and would read as NULL. Ask for a part of the value.");
    }
    if (code != REWRITTEN_QUERY) {
      read.warnings().accept(message);
    }
  }

  private void reportModes(Read read) {
    if (lockdown.serverHas("ANSI_QUOTES") && read.sql().contains("\"")) {
      read.warnings()
          .accept("ANSI_QUOTES is off here: double quotes hold a string, backticks a name");
    }
    if (lockdown.serverHas("NO_BACKSLASH_ESCAPES") && read.sql().contains("\\")) {
      read.warnings()
          .accept("NO_BACKSLASH_ESCAPES is off here: a backslash in a string is written twice");
    }
  }
}
