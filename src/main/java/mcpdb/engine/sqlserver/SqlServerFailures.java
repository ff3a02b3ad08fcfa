package mcpdb.engine.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerError;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.engine.jdbc.JdbcSession;
import org.jspecify.annotations.Nullable;

/**
 * Words SQL Server's errors. They are told apart by number, since their texts come in the login's
 * language.
 */
final class SqlServerFailures {
  private static final int FATAL_SEVERITY = 20;
  private static final Pattern QUOTED_NAME = Pattern.compile("['\"](.+)['\"]");
  private static final Pattern OTHER_DIALECT = Pattern.compile("(?i)\\blimit\\s+\\d");

  private SqlServerFailures() {}

  static boolean isTls(SQLException failure) {
    return serverError(failure) == null && message(failure).contains("(SSL)");
  }

  static boolean endsSession(SQLException failure) {
    SQLServerError error = serverError(failure);
    return error == null
        ? message(failure).contains("connection is closed")
        : error.getErrorSeverity() >= FATAL_SEVERITY;
  }

  static ToolException connecting(SQLException failure, ConnectionTarget target) {
    String message = message(failure);
    if (serverError(failure) != null) {
      return switch (failure.getErrorCode()) {
        case 911, 916, 4060, 4063 -> Connecting.unknownDatabase(target);
        case 18452, 18456, 18470, 18486, 18487, 18488 -> Connecting.login(target, message);
        case 40613 ->
            Connecting.cannotConnect(
                "the database on "
                    + target.address()
                    + " is not available yet [40613]. A serverless database that was paused is started by this attempt: try again in about a minute.");
        default -> Connecting.turnedDown(target, message, failure.getErrorCode());
      };
    }
    if (isTls(failure)) {
      return failure.getCause() == null
          ? Connecting.tls(target, "the server does not offer it; sslmode=disable connects without")
          : Connecting.tls(target, message.replaceFirst("(?s).*? Error: ", ""))
              .withHint(
                  target.tls().mode().verifiesAuthority()
                      ? "For a self-signed certificate, trustServerCertificate=true encrypts without checking it."
                      : "");
    }
    if (message.contains("named instance") || message.contains("not configured to listen")) {
      return Connecting.cannotConnect(
          "SQL Server Browser (UDP 1434) on "
              + target.address()
              + " gave no port for the instance "
              + target.options().get(SqlServerEngine.INSTANCE)
              + ". Check the name, or put the instance's port in the URL.");
    }
    // The driver keeps only the text of a socket's failure.
    return Connecting.network(
        target,
        message.contains("refused")
            ? new ConnectException()
            : message.contains("timed out") ? new SocketTimeoutException() : failure);
  }

  static ToolException querying(SQLException failure, JdbcSession session) {
    SQLServerError error = serverError(failure);
    if (error == null) {
      return ToolException.failed(message(failure));
    }
    String sql = session.currentSql();
    boolean placed =
        sql.contains("\n") && !session.lease().isDiagnosis() && error.getLineNumber() > 0;
    String text =
        error.getErrorMessage()
            + " ["
            + error.getErrorNumber()
            + "]"
            + (placed ? " on line " + error.getLineNumber() : "");
    return switch (error.getErrorNumber()) {
      case 1222 -> session.lease().lockTimedOut();
      case 207 -> unknown(UnknownNameException.Subject.COLUMN, text);
      case 208 -> unknown(UnknownNameException.Subject.TABLE, text);
      case 102, 156 ->
          ToolException.failed(text)
              .withHint(
                  OTHER_DIALECT.matcher(sql).find()
                      ? "SQL Server has no LIMIT: write SELECT TOP (n), or OFFSET … FETCH after ORDER BY."
                      : "");
      case 262 ->
          ToolException.failed(text)
              .withHint(text.contains("SHOWPLAN") ? "GRANT SHOWPLAN TO <this account>;" : "");
      default -> ToolException.failed(text);
    };
  }

  private static ToolException unknown(UnknownNameException.Subject subject, String text) {
    Matcher name = QUOTED_NAME.matcher(text);
    return name.find()
        ? new UnknownNameException(ErrorKind.QUERY_FAILED, text, subject, name.group(1))
        : ToolException.failed(text);
  }

  private static String message(SQLException failure) {
    return String.valueOf(failure.getMessage()).replaceAll("\\s*ClientConnectionId:[\\w-]+", "");
  }

  private static @Nullable SQLServerError serverError(SQLException failure) {
    return failure instanceof SQLServerException e ? e.getSQLServerError() : null;
  }
}
