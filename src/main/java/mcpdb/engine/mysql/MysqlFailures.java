package mcpdb.engine.mysql;

import com.mysql.cj.exceptions.CJPacketTooBigException;
import com.mysql.cj.jdbc.exceptions.PacketTooBigException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.engine.jdbc.JdbcSession;

/** Words the errors of MySQL and MariaDB. */
final class MysqlFailures {
  static final int INTERRUPTED = 1317;

  /** The first quoted text, which is the name in every language that the server speaks. */
  private static final Pattern NAME = Pattern.compile("'(.+?)'(?: |$)");

  private MysqlFailures() {}

  static boolean isTooLarge(SQLException failure) {
    return failure instanceof PacketTooBigException
        || Connecting.hasCause(failure, CJPacketTooBigException.class);
  }

  /**
   * The server has ended the session, or the link broke between two rows, for which the driver has
   * no state.
   */
  static boolean isClosed(SQLException failure) {
    return Set.of(1053, 1927, 4031).contains(failure.getErrorCode())
        || Connecting.hasCause(failure, IOException.class);
  }

  static ToolException connecting(SQLException failure, ConnectionTarget target) {
    String message = String.valueOf(failure.getMessage());
    return switch (failure.getErrorCode()) {
      case 1044, 1049, 1102 -> Connecting.unknownDatabase(target);
      case 1045, 1698, 1130, 1251, 1820, 1862, 3118, 4151 -> Connecting.login(target, message);
      case 3159 -> Connecting.tls(target, message);
      case 0 -> unanswered(failure, message, target);
      default -> Connecting.turnedDown(target, message, failure.getErrorCode());
    };
  }

  private static ToolException unanswered(
      SQLException failure, String message, ConnectionTarget target) {
    if (message.contains("authentication plugin") || message.contains("Public Key Retrieval")) {
      return Connecting.login(target, message);
    }
    return message.contains("SSL")
        ? Connecting.tls(target, message)
        : Connecting.network(target, failure);
  }

  static ToolException querying(
      SQLException failure, JdbcSession session, ConnectionTarget target) {
    if (isTooLarge(failure)) {
      session.discard();
      return ToolException.failed(
          "one row is larger than 16 MB. Ask for less: fewer columns, or a part of the large value.");
    }
    // The driver puts this before every error about data, a bad cast included.
    String message = String.valueOf(failure.getMessage()).replaceFirst("^Data truncation: ", "");
    String text =
        message.replaceFirst("; check the manual .*? to use", "")
            + " ["
            + failure.getErrorCode()
            + "]";
    return switch (failure.getErrorCode()) {
      case 1969, 3024 -> session.lease().timedOut();
      case 1193 ->
          ToolException.failed(text)
              .withHint(
                  message.contains("'max_execution_time'") && session.currentSql().isEmpty()
                      ? "The server cannot limit a read's time. The tools need MySQL "
                          + MysqlEngine.OLDEST
                          + " or later."
                      : "");
      case 1205 -> session.lease().lockTimedOut();
      case 1046 ->
          ToolException.failed(
              text + "\nCall use_database, pass the database argument, or write database.table.");
      case 1370 ->
          ToolException.failed(
              text
                  + "\nThe operator can allow it with GRANT EXECUTE ON FUNCTION "
                  + routine(message)
                  + " TO this account.");
      case 1054 -> unknown(text, UnknownNameException.Subject.COLUMN, name(message));
      case 1146 -> {
        String table = name(message);
        String own = target.database() + ".";
        yield unknown(
            text,
            UnknownNameException.Subject.TABLE,
            table.startsWith(own) ? table.substring(own.length()) : table);
      }
      default -> ToolException.failed(text);
    };
  }

  private static String name(String message) {
    Matcher name = NAME.matcher(message);
    return name.find() ? name.group(1) : "";
  }

  /** The account is quoted first, and the routine last. */
  private static String routine(String message) {
    return NAME.matcher(message)
        .results()
        .reduce((first, last) -> last)
        .map(name -> name.group(1))
        .orElse("db.f");
  }

  private static ToolException unknown(
      String text, UnknownNameException.Subject subject, String name) {
    return name.isEmpty()
        ? ToolException.failed(text)
        : new UnknownNameException(ErrorKind.QUERY_FAILED, text, subject, name);
  }
}
