package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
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

  private static final Set<String> SUPERUSER_ROLES =
      Set.of("root", "atlasAdmin", "userAdminAnyDatabase", "userAdmin", "dbOwner", "__system");

  static final String MONITOR = "mcp_monitor";

  private MongoAccounts() {}

  static Account read(Commands commands) {
    ConnectionTarget target = commands.target();
    JsonNode info =
        commands.admin().ask(doc("connectionStatus", 1, "showPrivileges", true)).path("authInfo");
    String encryption = target.tls().mode().isRequired() ? "TLS" : "";
    String statement = statements(target.database(), Shell.loginDatabase(target));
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
            statement)
        .reading(credentialStores(commands, privileges));
  }

  private static boolean meansAll(String database) {
    return database.isEmpty() || database.equals("local");
  }

  /** The role clusterMonitor would do for diagnose, but it reads the oplog. */
  static String monitorRole(String database) {
    return
"""
db.getSiblingDB("admin").createRole({role:"%2$s",roles:[],privileges:[
  {resource:{cluster:true},actions:["inprog","serverStatus","getLog","getParameter","replSetGetStatus"]},
  {resource:{db:%1$s,collection:""},actions:["indexStats"]},
  {resource:{db:%1$s,collection:"system.profile"},actions:["find"]}]})"""
        .formatted(Json.write(meansAll(database) ? "" : database), MONITOR);
  }

  private static String statements(String database, String login) {
    return
"""
%s
db.getSiblingDB(%s).createUser({user:"mcp_reader",pwd:passwordPrompt(),roles:[%s,%s]})
// Its URL ends in ?authSource=%s"""
        .formatted(
            monitorRole(database),
            Json.write(login),
            meansAll(database)
                ? Shell.role("readAnyDatabase", Commands.ADMIN)
                : Shell.role("read", database),
            Shell.role(MONITOR, Commands.ADMIN),
            Texts.brief(login, 64));
  }

  private static List<String> credentialStores(Commands commands, JsonNode privileges) {
    List<String> stores = new ArrayList<>();
    for (String collection : List.of("system.users", "system.keys")) {
      if (finds(privileges, Commands.ADMIN, collection)) {
        stores.add(Commands.ADMIN + "." + collection);
      }
    }
    // Every change to an account is in the oplog, with its keys.
    if (finds(privileges, "local", "oplog.rs")
        && commands.admin().ask(doc("isMaster", 1)).has("setName")) {
      stores.add("local.oplog.rs");
    }
    if (privileges.valueStream().anyMatch(privilege -> allows(privilege, "viewUser"))) {
      stores.add("usersInfo");
    }
    return stores;
  }

  /** An empty name stands for any, except the system's collections and the database local. */
  private static boolean finds(JsonNode privileges, String database, String collection) {
    for (JsonNode privilege : privileges) {
      JsonNode resource = privilege.path("resource");
      String databases = text(resource.path("db"));
      String collections = text(resource.path("collection"));
      boolean covered =
          collections.isEmpty()
              ? resource.has("collection")
                  && databases.equals(database)
                  && !collection.startsWith("system.")
              : collections.equals(collection)
                  && (databases.isEmpty() || databases.equals(database));
      if (allows(privilege, "find") && (covered || resource.has("anyResource"))) {
        return true;
      }
    }
    return false;
  }

  private static boolean allows(JsonNode privilege, String action) {
    return !Collections.disjoint(texts(privilege.path("actions")), List.of(action, "anyAction"));
  }
}
