package mcpdb.engine.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.ServerVersion;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.ServerSession;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import mcpdb.domain.call.Limits;
import org.jspecify.annotations.Nullable;

/**
 * The settings that make one session safe, and what is known about that session. They are sent
 * once. The server marks any answer after which a setting has changed, as by a function inside a
 * view, so they need no round trip to be trusted.
 */
final class Lockdown {
  static final String NO_LIMIT = "18446744073709551615";

  /** START TRANSACTION READ ONLY would let TRUNCATE and CREATE through, which commit it first. */
  private static final String READ_ONLY =
      "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";

  private static final String BEGIN = "START TRANSACTION READ ONLY";
  private static final String ROLLBACK = "ROLLBACK AND NO CHAIN NO RELEASE";
  private static final int STATUS_IN_READ_ONLY_TRANSACTION = 0x2000;
  private static final int STATUS_STATE_CHANGED = 0x4000;

  /** These move the end of a string or name, or stand for a mode that does. */
  private static final Set<String> QUOTING_MODES =
      Set.of(
          "NO_BACKSLASH_ESCAPES",
          "ANSI_QUOTES",
          "ANSI",
          "ORACLE",
          "MSSQL",
          "DB2",
          "MAXDB",
          "POSTGRESQL");

  /** What the server showed to hold, when it was asked back. A proxy may drop any of it. */
  enum ReadOnly {
    SESSION,
    TRANSACTION,
    NOTHING
  }

  private final Flavour flavour;
  private final ServerVersion version;
  private final String identity;
  private final List<String> serverModes;
  private final String modes;
  private final String idleSeconds;
  private final boolean reportsChanges;
  private boolean direct;
  private String timeLimits = "";
  private int limitSeconds;
  private boolean inTransaction;
  private @Nullable ReadOnly readOnly;
  private boolean holdsTimeLimit;
  private int rowLimit = Limits.DEFAULT_ROWS + 1;

  Lockdown(JdbcConnection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      ResultSet server =
          statement.executeQuery(
              "SELECT VERSION(), @@sql_mode, CONCAT_WS(':', @@hostname, @@port, @@server_id), @@wait_timeout, CONNECTION_ID() LIMIT 1");
      server.next();
      flavour = server.getString(1).contains("MariaDB") ? Flavour.MARIADB : Flavour.MYSQL;
      version = ServerVersion.parseVersion(server.getString(1));
      serverModes = List.of(server.getString(2).split(",", -1));
      identity = server.getString(3);
      // A proxy makes up the id that it gives at login.
      direct = server.getLong(5) == connection.getId();
      idleSeconds = String.valueOf(server.getLong(4));
      modes =
          serverModes.stream()
              .filter(mode -> mode.matches("\\w+") && !QUOTING_MODES.contains(mode))
              .collect(joining(","));
      // The driver escapes bound values by the modes that it saw at login.
      state(connection).getServerVariables().put("sql_mode", modes);
      boolean tracks = optional(statement, "SET SESSION session_track_state_change=ON");
      if (flavour == Flavour.MYSQL) {
        // Row counts and auto-increment values are otherwise up to a day old.
        optional(statement, "SET SESSION information_schema_stats_expiry=0");
      }
      statement.execute(READ_ONLY);
      reportsChanges = tracks && isChanged(connection);
    }
  }

  /** Proxies and older servers lack some settings. */
  private static boolean optional(Statement statement, String sql) {
    try {
      statement.execute(sql);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  Flavour flavour() {
    return flavour;
  }

  ServerVersion version() {
    return version;
  }

  /** Tells apart the servers behind one address. */
  String identity() {
    return identity;
  }

  /** Whether the server's other clients have this mode. */
  boolean serverHas(String mode) {
    return serverModes.contains(mode);
  }

  /** Whether the last answer ended well and vouches that no setting has changed. */
  boolean isIntact(JdbcConnection connection) {
    return reportsChanges
        && state(connection).isAutocommit() != inTransaction
        && !isChanged(connection);
  }

  static boolean isChanged(JdbcConnection connection) {
    return (state(connection).getStatusFlags() & STATUS_STATE_CHANGED) != 0;
  }

  void limitTime(Script script, int statementMillis, int lockMillis) {
    int lockSeconds = (lockMillis + 999) / 1000;
    limitSeconds = Math.max(2, (statementMillis + 999) / 1000);
    timeLimits =
        "net_write_timeout="
            + limitSeconds
            + ", lock_wait_timeout="
            + lockSeconds
            + ", innodb_lock_wait_timeout="
            + lockSeconds
            + (flavour == Flavour.MARIADB
                ? ", max_statement_time=" + BigDecimal.valueOf(statementMillis, 3)
                : ", max_execution_time=" + statementMillis);
    script.add(settings());
  }

  boolean isInTransaction() {
    return inTransaction;
  }

  boolean isReadBack() {
    return readOnly != null;
  }

  /**
   * Only the server itself is known to take statements before it has answered the last: ProxySQL
   * hangs up, and Aurora's front end may lose some.
   */
  boolean takesPipelines() {
    return direct && reportsChanges && readOnly == ReadOnly.SESSION;
  }

  void readBack(JdbcConnection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // The variable's name differs among versions.
      ResultSet rows =
          statement.executeQuery(
              "SHOW SESSION VARIABLES WHERE variable_name IN ('transaction_read_only', 'tx_read_only', 'max_execution_time', 'max_statement_time', 'aurora_version')");
      ReadOnly holds = ReadOnly.NOTHING;
      while (rows.next()) {
        if (rows.getString(1).equals("aurora_version")) {
          direct = false;
        } else if (rows.getString(1).endsWith("_time")) {
          holdsTimeLimit |= rows.getDouble(2) > 0;
        } else if (rows.getString(2).equals("ON")) {
          holds = ReadOnly.SESSION;
        }
      }
      if (holds == ReadOnly.NOTHING && optional(statement, BEGIN)) {
        boolean marked =
            (state(connection).getStatusFlags() & STATUS_IN_READ_ONLY_TRANSACTION) != 0;
        statement.execute(ROLLBACK);
        holds = marked ? ReadOnly.TRANSACTION : ReadOnly.NOTHING;
      }
      readOnly = holds;
    }
  }

  ReadOnly readOnly() {
    return requireNonNull(readOnly);
  }

  boolean holdsTimeLimit() {
    return holdsTimeLimit;
  }

  /**
   * Makes the statements that follow share a transaction. The server ends it, with the session, if
   * this client falls silent for the time limit.
   */
  void begin(Script script) {
    inTransaction = true;
    script.add("SET SESSION " + transactionSettings());
    if (readOnly != ReadOnly.SESSION || takesPipelines()) {
      script.add(readOnly == ReadOnly.NOTHING ? "START TRANSACTION" : BEGIN);
    }
  }

  /**
   * Turning autocommit on again ends a transaction that the session's own mode has held read-only.
   */
  void end(Script script) {
    inTransaction = false;
    if (readOnly != ReadOnly.SESSION || takesPipelines()) {
      script.add(ROLLBACK);
    }
    script.add("SET SESSION " + transactionSettings());
  }

  private String transactionSettings() {
    return inTransaction
        ? "autocommit=0, wait_timeout=" + limitSeconds
        : "autocommit=1, wait_timeout=" + idleSeconds;
  }

  void restore(Script script) {
    script.add(settings());
    script.add(READ_ONLY);
  }

  private String settings() {
    return "SET SESSION sql_mode='"
        + modes
        + "', character_set_client=utf8mb4, character_set_results=utf8mb4, "
        + transactionSettings()
        + ", "
        + timeLimits
        + ", sql_select_limit="
        + limit()
        + (reportsChanges ? ", session_track_state_change=ON" : "");
  }

  /** Makes a SELECT without a LIMIT of its own stop after so many rows; 0 for all. */
  void limitRows(Script script, int rows) {
    if (rows != rowLimit) {
      rowLimit = rows;
      script.add("SET SESSION sql_select_limit=" + limit());
    }
  }

  private String limit() {
    return rowLimit == 0 ? NO_LIMIT : String.valueOf(rowLimit);
  }

  private static ServerSession state(JdbcConnection connection) {
    return connection.getSession().getServerSession();
  }
}
