package mcpdb.engine.mongodb;

import java.util.Set;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.Json;

/** Words statements that a person can paste into mongosh. */
final class Shell {
  /**
   * Words that {@code db.} would take for a method. Those in camel case never pass as plain names.
   */
  private static final Set<String> METHODS =
      Set.of(
          "aggregate",
          "auth",
          "constructor",
          "hello",
          "help",
          "logout",
          "sql",
          "stats",
          "version",
          "watch");

  private Shell() {}

  static String collection(String name) {
    return name.matches("[a-z][a-z0-9_]*") && !METHODS.contains(name)
        ? "db." + name
        : "db.getCollection(" + Json.write(name) + ")";
  }

  /** On the database that holds the account. */
  static String grant(ConnectionTarget target, String role, String database) {
    return "db.getSiblingDB("
        + Json.write(loginDatabase(target))
        + ").grantRolesToUser("
        + Json.write(target.user())
        + ",["
        + role(role, database)
        + "])";
  }

  static String role(String role, String database) {
    return Json.write(Json.object("role", role, "db", database));
  }

  /** Where a login with this URL is sought. */
  static String loginDatabase(ConnectionTarget target) {
    return target
        .options()
        .getOrDefault(
            "authSource",
            target.scheme().equals(MongoEngine.SRV)
                ? Commands.ADMIN
                : target.options().getOrDefault(MongoEngine.LOGIN_DATABASE, Commands.ADMIN));
  }
}
