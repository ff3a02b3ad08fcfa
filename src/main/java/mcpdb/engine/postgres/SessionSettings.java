package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import mcpdb.domain.target.ConnectionTarget;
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
    String zone = target.options().get(PostgresEngine.TIME_ZONE);
    if (zone != null) {
      settings.add("TimeZone=" + PostgresSyntax.literal(zone));
    }
    try (Statement statement = connection.createStatement()) {
      ResultSet server = statement.executeQuery(PostgresDialect.RESOURCES.get("server"));
      server.next();
      // A pooler makes up the process id that it gives at login.
      boolean direct =
          server.getInt("pid") == driver.getBackendPID()
              && !target.options().containsKey(PostgresEngine.POOLED);
      String style = "ISO, " + dateOrder(server.getString("date_styles"));
      // Behind a pooler, the order is otherwise the one that the last client left.
      if (!direct || !style.equals(driver.getParameterStatus("DateStyle"))) {
        settings.add("DateStyle=" + PostgresSyntax.literal(style));
      }
      return new SessionSettings(direct, List.copyOf(settings));
    }
  }

  /** The first order that is named, in any of PostgreSQL's words. German implies one. */
  private static String dateOrder(String styles) {
    for (String style : styles.toUpperCase(Locale.ROOT).split(";", -1)) {
      if (style.contains("YMD")) {
        return "YMD";
      }
      if (style.contains("MDY") || style.contains("US") || style.contains("NONEURO")) {
        return "MDY";
      }
      if (style.contains("DMY") || style.contains("EURO") || style.contains("GERMAN")) {
        return "DMY";
      }
    }
    return "MDY";
  }
}
