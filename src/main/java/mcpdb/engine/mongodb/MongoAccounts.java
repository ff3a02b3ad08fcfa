package mcpdb.engine.mongodb;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.Json;

/** Judges a login by its privileges. */
final class MongoAccounts {
  private static final List<Map.Entry<String, Set<String>>> EXCESS =
      List.of(
          Map.entry("write documents", Set.of("insert", "update", "remove")),
          Map.entry(
              "create or drop collections and indexes",
              Set.of(
                  "createCollection",
                  "dropCollection",
                  "dropDatabase",
                  "createIndex",
                  "dropIndex",
                  "collMod",
                  "renameCollectionSameDB")),
          Map.entry(
              "manage users and roles",
              Set.of("createUser", "dropUser", "grantRole", "createRole", "changePassword")),
          Map.entry(
              "administer the server",
              Set.of(
                  "shutdown",
                  "setParameter",
                  "killop",
                  "replSetConfigure",
                  "replSetStateChange",
                  "addShard",
                  "fsync")));

  private MongoAccounts() {}

  /** {@code probe} is a read that fails if the server needs a login and there is none. */
  static Account of(Map<String, Object> status, ConnectionTarget target, Runnable probe) {
    Object info = status.get("authInfo");
    String encryption = target.tls().mode().isRequired() ? "TLS" : "";
    String statement =
        "db.getSiblingDB(\"admin\").createUser({user:\"mcp_reader\",pwd:passwordPrompt(),roles:["
            + (target.database().isEmpty()
                ? Shell.role("readAnyDatabase", Commands.ADMIN)
                : Shell.role("read", target.database()))
            + ","
            + Shell.role("clusterMonitor", Commands.ADMIN)
            + "]})";
    if (Json.list(Json.at(info, "authenticatedUsers")).isEmpty()) {
      probe.run();
      return new Account(
          "anonymous",
          encryption,
          true,
          List.of("do anything, since access control is off"),
          "",
          statement);
    }
    Set<String> actions =
        Json.list(Json.at(info, "authenticatedUserPrivileges")).stream()
            .flatMap(privilege -> Json.list(Json.at(privilege, "actions")).stream())
            .map(Json::text)
            .collect(Collectors.toSet());
    boolean superuser =
        actions.contains("anyAction")
            || Json.list(Json.at(info, "authenticatedUserRoles")).stream()
                .anyMatch(
                    role ->
                        Documents.text(role, "db").equals(Commands.ADMIN)
                            && Set.of(
                                    "root",
                                    "atlasAdmin",
                                    "userAdminAnyDatabase",
                                    "userAdmin",
                                    "dbOwner",
                                    "__system")
                                .contains(Documents.text(role, "role")));
    return new Account(
        target.user(),
        encryption,
        superuser,
        EXCESS.stream()
            .filter(
                right ->
                    actions.contains("anyAction")
                        || !Collections.disjoint(right.getValue(), actions))
            .map(Map.Entry::getKey)
            .toList(),
        Json.at(info, "authenticatedUserPrivileges") == null
            ? "this server does not list an account's privileges"
            : "",
        statement);
  }
}
