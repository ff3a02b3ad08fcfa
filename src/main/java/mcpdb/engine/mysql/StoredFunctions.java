package mcpdb.engine.mysql;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.validation.sql.FunctionUse;

/**
 * Refuses stored and loadable functions. The server is asked on every call; only that a name is its
 * own is remembered, for the life of a connection.
 */
final class StoredFunctions {
  private static final String STORED =
      "is a stored function, so it may have effects that a read-only session does not stop";

  /** MySQL 9.6 moved these out into a loadable component. */
  private static final Set<String> HARMLESS_LOADABLE = Set.of("md5", "sha", "sha1");

  private final List<String> names;
  private final Set<String> allowed;

  StoredFunctions(Set<FunctionUse> uses, Set<String> allowed) {
    for (FunctionUse use : uses) {
      // Only stored functions, and those of MariaDB's packages, are called like this.
      if (!use.schema().isEmpty()) {
        throw FunctionUse.refusal(use.schema() + "." + use.name(), STORED);
      }
    }
    this.names = uses.stream().map(FunctionUse::name).toList();
    this.allowed = allowed;
  }

  /** A read of the catalog, to be sent if it is {@link #needCatalog needed}. */
  Read check() {
    // The column's collation compares names as the server does when it calls one: without case and
    // accents.
    String sql =
        "SELECT routine_schema, routine_name FROM information_schema.routines WHERE routine_schema = DATABASE() AND routine_type = 'FUNCTION' AND routine_name IN ("
            + String.join(",", Collections.nCopies(names.size(), "?"))
            + ")";
    return Read.catalog(sql, names, rows -> rows.forEach(this::requireAllowed));
  }

  /**
   * Whether any name could be a stored function's. The list of loadable functions is closed to
   * ordinary accounts, though they may call them, so the server's parser is asked instead: it takes
   * a named argument for a loadable function alone, and its error tells the other two kinds apart.
   * The table does not exist, so nothing runs.
   */
  boolean needCatalog(JdbcSession session, Set<String> nativeFunctions) throws SQLException {
    for (String name : names) {
      if (nativeFunctions.contains(name)) {
        continue;
      }
      try {
        session.execute(
            "SELECT `"
                + name.replace("`", "``")
                + "`(1 AS a) FROM information_schema.`mcp-db-server function check`");
        throw loadable(name);
      } catch (SQLException e) {
        switch (e.getErrorCode()) {
          case 1582, 1583 -> nativeFunctions.add(name);
          case 1584, 1046, 1305 -> {}
          case 1109, 1044, 1142 -> {
            if (!HARMLESS_LOADABLE.contains(name)) {
              throw loadable(name);
            }
          }
          default -> throw e;
        }
      }
    }
    return !nativeFunctions.containsAll(names);
  }

  private static ToolException loadable(String name) {
    return FunctionUse.refusal(
        name, "is a loadable function, whose code can do anything on the server");
  }

  private void requireAllowed(Row row) {
    if (!allowed.contains(
        (row.first() + "." + row.text("routine_name")).toLowerCase(Locale.ROOT))) {
      throw FunctionUse.refusal(row.text("routine_name"), STORED);
    }
  }
}
