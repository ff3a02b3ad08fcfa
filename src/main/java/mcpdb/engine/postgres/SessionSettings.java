package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.jdbc.SqlResources;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * The time limits, zone and search path of one connection. A session that is ours alone takes them
 * once, and since every transaction is rolled back, no statement can change them for the next.
 * Behind a pooler the session is shared with others, so each transaction sets them for itself.
 *
 * @param local the assignments that each transaction must make
 */
record SessionSettings(boolean direct, List<String> local) {
  static SessionSettings apply(
      Connection connection,
      SqlResources resources,
      ConnectionTarget target,
      int statementMillis,
      int lockMillis)
      throws SQLException {
    PGConnection driver = (PGConnection) connection;
    List<String> settings =
        new ArrayList<>(
            List.of("statement_timeout=" + statementMillis, "lock_timeout=" + lockMillis));
    String path = target.options().get(PostgresEngine.SEARCH_PATH);
    if (path != null) {
      settings.add(
          "search_path="
              + Arrays.stream(path.split(",", -1))
                  .map(schema -> PostgresSyntax.literal(schema.strip().replace("\"", "")))
                  .collect(joining(",")));
    }
    try (Statement statement = connection.createStatement()) {
      ResultSet server = statement.executeQuery(resources.get("server"));
      server.next();
      // The driver puts every session into the JVM's zone, which would shift timestamptz values and
      // current_date.
      String zone = canonical(server.getString("zone"));
      if (!zone.equals(canonical(driver.getParameterStatus("TimeZone")))) {
        settings.add("TimeZone=" + PostgresSyntax.literal(zone));
      }
      // A pooler makes up the process id that it gives at login.
      if (server.getInt("pid") != driver.getBackendPID()) {
        return new SessionSettings(false, List.copyOf(settings));
      }
      statement.setEscapeProcessing(false);
      statement.execute("SET " + String.join(";SET ", settings));
      return new SessionSettings(true, List.of());
    }
  }

  private static String canonical(@Nullable String zone) {
    return zone == null || zone.equals("Etc/UTC") || zone.equals("GMT") || zone.isEmpty()
        ? "UTC"
        : zone;
  }
}
