package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;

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

  private static final Set<String> SUPERUSER_ROLES =
      Set.of("root", "atlasAdmin", "userAdminAnyDatabase", "userAdmin", "dbOwner", "__system");

  private MongoAccounts() {}

  static Account read(Commands commands) {
    ConnectionTarget target = commands.target();
    JsonNode info =
        commands.admin().ask(doc("connectionStatus", 1, "showPrivileges", true)).path("authInfo");
    String encryption = target.tls().mode().isRequired() ? "TLS" : "";
    String statement =
        "db.getSiblingDB(\"admin\").createUser({user:\"mcp_reader\",pwd:passwordPrompt(),roles:["
            + (target.database().isEmpty()
                ? Shell.role("readAnyDatabase", Commands.ADMIN)
                : Shell.role("read", target.database()))
            + ","
            + Shell.role("clusterMonitor", Commands.ADMIN)
            + "]})";
    if (info.path("authenticatedUsers").isEmpty()) {
      // This fails if the server needs a login.
      new MongoCatalog(commands).databases();
      return new Account(
          "anonymous",
          encryption,
          true,
          List.of("do anything, since access control is off"),
          "",
          statement);
    }
    JsonNode privileges = info.path("authenticatedUserPrivileges");
    List<String> actions =
        privileges.findValues("actions").stream().flatMap(each -> texts(each).stream()).toList();
    boolean any = actions.contains("anyAction");
    boolean superuser =
        info.path("authenticatedUserRoles")
            .valueStream()
            .filter(role -> text(role.path("db")).equals(Commands.ADMIN))
            .anyMatch(role -> SUPERUSER_ROLES.contains(text(role.path("role"))));
    return new Account(
        target.user(),
        encryption,
        any || superuser,
        EXCESS.stream()
            .filter(right -> any || !Collections.disjoint(right.getValue(), actions))
            .map(Map.Entry::getKey)
            .toList(),
        privileges.isMissingNode() ? "this server does not list an account's privileges" : "",
        statement);
  }
}
