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
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * What each transaction must set, besides its limits. Nothing is set for the session, which behind
 * a pooler is shared with others.
 *
 * @param direct whether the session is ours alone, so that statements can stay prepared
 */
record SessionSettings(boolean direct, List<String> local) {
  static SessionSettings read(Connection connection, ConnectionTarget target) throws SQLException {
    PGConnection driver = (PGConnection) connection;
    List<String> settings = new ArrayList<>();
    String path = target.options().get(PostgresEngine.SEARCH_PATH);
    if (path != null) {
      settings.add(
          "search_path="
              + Arrays.stream(path.split(",", -1))
                  .map(schema -> PostgresSyntax.literal(schema.strip().replace("\"", "")))
                  .collect(joining(",")));
    }
    try (Statement statement = connection.createStatement()) {
      ResultSet server = statement.executeQuery(PostgresDialect.RESOURCES.get("server"));
      server.next();
      // The driver puts every session into the JVM's zone, which would shift timestamptz values and
      // current_date.
      String zone = canonical(server.getString("zone"));
      if (!zone.equals(canonical(driver.getParameterStatus("TimeZone")))) {
        settings.add("TimeZone=" + PostgresSyntax.literal(zone));
      }
      // A pooler makes up the process id that it gives at login.
      return new SessionSettings(
          server.getInt("pid") == driver.getBackendPID(), List.copyOf(settings));
    }
  }

  private static String canonical(@Nullable String zone) {
    return zone == null || zone.equals("Etc/UTC") || zone.equals("GMT") || zone.isEmpty()
        ? "UTC"
        : zone;
  }
}
