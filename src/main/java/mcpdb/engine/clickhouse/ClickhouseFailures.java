package mcpdb.engine.clickhouse;

import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.ServerException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;

/** Words ClickHouse's errors. */
final class ClickhouseFailures {
  private static final int READONLY = 164;
  private static final int CONSTRAINT = 452;
  private static final int UNKNOWN_DATABASE = 81;
  private static final int TIMEOUT = 159;
  private static final int LOCK_TIMEOUT = 473;
  private static final int TOO_MANY_QUERIES = 202;
  private static final Set<Integer> LOGIN = Set.of(192, 193, 194, 195, 516);
  private static final Set<Integer> NATIVE_PORTS = Set.of(9000, 9440);
  private static final String BROKEN = "08006";
  private static final String REJECTED = "HY000";

  private static final Pattern ERROR = Pattern.compile("Code: (\\d{1,5})\\. DB::\\w*Exception: ");
  private static final Pattern TRAILER = Pattern.compile("(?s)\\s*\\((version \\d|queryId=).*");
  private static final Pattern NAME = Pattern.compile("(?s)(.*?)\\.? \\(([A-Z_]+)\\)");
  private static final Pattern UNKNOWN_TABLE =
      Pattern.compile("table expression identifier '(.+?)'|Table (.+?) does(?: not|n't) exist");
  private static final Pattern UNKNOWN_COLUMN =
      Pattern.compile("(?:[iI]dentifier|Missing columns:) ['`](.+?)['`]");

  private ClickhouseFailures() {}

  /** What the transport threw: the server's own error, with its code, or a broken link. */
  static SQLException of(Exception thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof ServerException server) {
        return new SQLException(server.getMessage(), REJECTED, server.getCode(), server);
      }
    }
    return new SQLException(thrown.getMessage(), BROKEN, thrown);
  }

  /** Whether the settings that were learnt on connecting may no longer fit the account. */
  static boolean mayFollowAccountChange(SQLException failure) {
    return failure.getErrorCode() == READONLY || failure.getErrorCode() == CONSTRAINT;
  }

  static boolean isBroken(SQLException failure) {
    return BROKEN.equals(failure.getSQLState());
  }

  /** Each request carries the password, so one that was replaced fails a session that is open. */
  static boolean isOwnLogin(SQLException failure) {
    return LOGIN.contains(failure.getErrorCode())
        && !String.valueOf(failure.getMessage()).contains("Received from");
  }

  static boolean isError(String text) {
    return ERROR.matcher(text).find();
  }

  /** The error at the end of a response. Without one, the response was cut off. */
  static SQLException inBody(String text) {
    Matcher error = ERROR.matcher(text);
    return error.find()
        ? new SQLException(
            text.substring(error.start()), REJECTED, Integer.parseInt(error.group(1)))
        : new SQLException("the answer is not a whole ClickHouse result", BROKEN);
  }

  static ToolException connecting(SQLException failure, ConnectionTarget target) {
    int code = failure.getErrorCode();
    if (code == UNKNOWN_DATABASE) {
      return Connecting.unknownDatabase(target);
    }
    int status =
        failure.getCause() instanceof ServerException server
            ? server.getTransportProtocolCode()
            : 0;
    if (LOGIN.contains(code) || status == 401) {
      // The rest is a page of advice on resetting the default user's password.
      return Connecting.login(target, message(failure).split("\\. | If you ", 2)[0]);
    }
    ToolException worded =
        status == 0
            ? Connecting.network(target, failure)
            : Connecting.cannotConnect(
                target.address()
                    + " turned the connection down: "
                    + Texts.brief(message(failure), 300));
    return code == 0 && NATIVE_PORTS.contains(target.endpoints().get(0).port())
        ? worded.withHint(
            "That port is usually ClickHouse's native protocol. Use its HTTP port: 8123, or 8443 with TLS.")
        : worded;
  }

  static ToolException querying(SQLException failure, Lease lease) {
    int code = failure.getErrorCode();
    if (code == TIMEOUT) {
      return lease.remainingMillis() < 1000
          ? lease.timedOut()
          : new ToolException(
              ErrorKind.TIMED_OUT,
              message(failure)
                  + "\nThat limit is the statement's or the account's own. Narrow the read, or find the cause with explain_query.");
    }
    if (code == TOO_MANY_QUERIES) {
      // As with a lack of connections, reads that went side by side are then made in turn.
      return Connecting.cannotConnect(message(failure));
    }
    if (code == LOCK_TIMEOUT) {
      return lease.lockTimedOut();
    }
    String text = message(failure);
    Matcher table = UNKNOWN_TABLE.matcher(text);
    if (code == 60 && table.find()) {
      return new UnknownNameException(
          ErrorKind.QUERY_FAILED,
          text,
          UnknownNameException.Subject.TABLE,
          requireNonNullElse(table.group(1), table.group(2)));
    }
    Matcher column = UNKNOWN_COLUMN.matcher(text);
    if (code == 47 && column.find()) {
      return new UnknownNameException(
          ErrorKind.QUERY_FAILED, text, UnknownNameException.Subject.COLUMN, column.group(1));
    }
    return ToolException.failed(text)
        .withHint(
            code == READONLY && text.contains("Cannot modify")
                ? "Put SETTINGS at the end of the statement, or leave them out if the account is at readonly=1."
                : "");
  }

  /**
   * Without the echo of the statement and the list of every token that could have come, which can
   * take kilobytes.
   */
  private static String message(SQLException failure) {
    String text =
        TRAILER
            .matcher(ERROR.matcher(String.valueOf(failure.getMessage())).replaceFirst(""))
            .replaceFirst("")
            .strip();
    Matcher named = NAME.matcher(text);
    if (!named.matches()) {
      return Texts.shorten(text, 1000);
    }
    String body =
        named
            .group(1)
            .replaceFirst("(?s)[.:]? [iI]n scope .*?(?=\\. Maybe you meant|$)", "")
            .replaceFirst("(?s)(Expected one of: .{120}[^,]*),.*", "$1, …");
    return Texts.shorten(
            body.replaceFirst(
                "^.{1,100}: Not enough privileges\\. .*? the grant",
                "this account lacks the grant"),
            1000)
        + " ["
        + failure.getErrorCode()
        + " "
        + named.group(2)
        + "]";
  }
}
