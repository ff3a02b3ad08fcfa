package mcpdb.engine.postgres;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Definitions;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Words PostgreSQL's errors. */
final class PostgresFailures {
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile("(?:relation|column) \"?(.+?)\"? does not exist");

  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_.]{0,80}");

  private PostgresFailures() {}

  static boolean isTooLarge(Exception failure) {
    return String.valueOf(failure.getMessage()).contains("maxResultBuffer")
        || Connecting.hasCause(failure, OutOfMemoryError.class);
  }

  static ToolException connecting(SQLException failure, ConnectionTarget target) {
    String state = String.valueOf(failure.getSQLState());
    ServerErrorMessage server = serverError(failure);
    String message = String.valueOf(server == null ? failure.getMessage() : server.getMessage());
    if (state.equals("3D000") || message.startsWith("no such database")) {
      return Connecting.unknownDatabase(target);
    }
    if (state.equals("28000") && message.contains("pg_hba.conf")) {
      return Connecting.turnedDown(
          target,
          message
              + ". No password was checked: the server's pg_hba.conf must allow this address, user, database and sslmode.",
          state);
    }
    if (state.startsWith("28") || message.contains("authentication")) {
      return Connecting.login(target, message);
    }
    if (server != null) {
      return Connecting.turnedDown(target, message, state);
    }
    return message.contains("SSL") || message.contains("could not be verified")
        ? Connecting.tls(target, message)
        : Connecting.network(target, failure);
  }

  /** {@code lead} is the length of what was sent in front of the current statement. */
  static ToolException querying(SQLException failure, JdbcSession session, int lead) {
    ServerErrorMessage error = serverError(failure);
    if (error == null) {
      return ToolException.failed(String.valueOf(failure.getMessage()));
    }
    String state = String.valueOf(error.getSQLState());
    String message = String.valueOf(error.getMessage());
    if (state.equals("57014") && session.lease().remainingMillis() < 100) {
      return session.lease().timedOut();
    }
    if (state.equals("08P01")) {
      return ToolException.failed(
          "the statement has a parameter such as $1. Write a value in its place; explain_query plans it without one.");
    }
    if (state.equals("55P03")) {
      return session.lease().lockTimedOut();
    }
    String text =
        message
            + " ["
            + state
            + "]"
            + place(error.getPosition() - lead, session.currentSql())
            + line("Detail", error.getDetail())
            + line("Hint", error.getHint());
    Matcher name = UNKNOWN_NAME.matcher(message);
    if ((state.equals("42P01") || state.equals("42703")) && name.find()) {
      return new UnknownNameException(
          ErrorKind.QUERY_FAILED,
          text,
          state.equals("42P01")
              ? UnknownNameException.Subject.TABLE
              : UnknownNameException.Subject.COLUMN,
          name.group(1));
    }
    return state.equals("22P02") && message.contains(PostgresDefinitions.SIGNAL)
        ? new Definitions.NotPlain()
        : ToolException.failed(text);
  }

  private static String place(int position, String sql) {
    if (position <= 0 || position > sql.codePointCount(0, sql.length())) {
      return "";
    }
    // Only a name is repeated: a piece of a literal could be a piece of a secret, which no mask
    // would match.
    Matcher name = NAME.matcher(sql).region(sql.offsetByCodePoints(0, position - 1), sql.length());
    return " at position " + position + (name.lookingAt() ? " (" + name.group() + ")" : "");
  }

  private static String line(String title, @Nullable String text) {
    return text == null ? "" : "\n" + title + ": " + text;
  }

  private static @Nullable ServerErrorMessage serverError(SQLException failure) {
    return failure instanceof PSQLException e ? e.getServerErrorMessage() : null;
  }
}
