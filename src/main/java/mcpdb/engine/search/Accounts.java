package mcpdb.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** What the login may do, from each product's own security API. */
final class Accounts {
  private static final String ELASTIC_READER =
      """
      PUT _security/role/mcp_reader
      {"cluster":["monitor"],"indices":[{"names":["*"],"privileges":["read","view_index_metadata","monitor"]}]}
      PUT _security/user/mcp_reader
      {"password":"<choose one>","roles":["mcp_reader"]}""";

  private static final String OPENSEARCH_READER =
      """
      PUT _plugins/_security/api/roles/mcp_reader
      {"cluster_permissions":["cluster_monitor"],"index_permissions":[{"index_patterns":["*"],"allowed_actions":["read","indices_monitor","indices:admin/mappings/get","indices:admin/resolve/index","indices:admin/validate/query"]}]}
      PUT _plugins/_security/api/internalusers/mcp_reader
      {"password":"<choose one>","opendistro_security_roles":["mcp_reader"]}""";

  private static final Pattern READING =
      Pattern.compile(
          "none|view_index_metadata|(read|monitor)(_\\w+)?|(cluster|indices):(monitor|data/read)/.*");

  private Accounts() {}

  static Account elasticsearch(Cluster cluster, Lease lease) {
    Response user = cluster.send(lease, Api.ELASTIC_USER.of());
    if (!user.isOk()) {
      return unknown(cluster, user, ELASTIC_READER);
    }
    Response privileges = cluster.send(lease, Api.ELASTIC_PRIVILEGES.of());
    Map<String, Object> held = privileges.isOk() ? privileges.tree() : Map.of();
    List<String> excess = new ArrayList<>();
    beyondReading(held.get("cluster"), "the cluster", excess);
    for (Object grant : Json.list(held.get("indices"))) {
      beyondReading(
          Json.at(grant, "privileges"),
          String.join(",", Json.list(Json.at(grant, "names")).stream().map(Json::text).toList()),
          excess);
    }
    Json.list(held.get("run_as")).forEach(other -> excess.add("run as " + other));
    return new Account(
        Json.text(user.tree().get("username")),
        cluster.encryption(),
        Json.list(held.get("cluster")).contains("all"),
        excess,
        privileges.isOk() ? "" : "its privileges: " + privileges.reason(),
        ELASTIC_READER);
  }

  private static void beyondReading(
      @Nullable Object privileges, String place, List<String> excess) {
    Json.list(privileges).stream()
        .map(Json::text)
        .filter(READING.asMatchPredicate().negate())
        .forEach(privilege -> excess.add("use " + privilege + " on " + place));
  }

  static Account openSearch(Cluster cluster, Lease lease) {
    Response user = cluster.send(lease, Api.OPENSEARCH_USER.of());
    if (!user.isOk()) {
      return unknown(cluster, user, OPENSEARCH_READER);
    }
    List<String> roles = Json.list(user.tree().get("roles")).stream().map(Json::text).toList();
    boolean superuser = roles.contains("all_access");
    return new Account(
        Json.text(user.tree().get("user_name")),
        cluster.encryption(),
        superuser,
        superuser ? List.of("all_access") : List.of(),
        superuser
            ? ""
            : "what its roles ("
                + String.join(", ", roles)
                + ") allow, which only a security administrator can read",
        OPENSEARCH_READER);
  }

  /** Without security the path has no handler, or version 7 says that the feature is off. */
  private static Account unknown(Cluster cluster, Response response, String reader) {
    boolean unsecured =
        List.of(400, 404, 405).contains(response.status())
            || response.reason().contains("xpack.security.enabled");
    return new Account(
        "",
        cluster.encryption(),
        false,
        unsecured ? List.of("do anything, since the cluster's security is off") : List.of(),
        unsecured ? "" : "its privileges: " + response.reason(),
        reader);
  }
}
