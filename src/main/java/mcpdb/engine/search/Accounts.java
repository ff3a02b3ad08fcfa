package mcpdb.engine.search;

import static mcpdb.engine.search.Response.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;
import mcpdb.domain.text.Glob;

/** What the login may do, from each product's own security API. */
final class Accounts {
  static final String ELASTIC_READER =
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
    String encryption = cluster.encryption(lease);
    Response user = cluster.send(lease, Api.ELASTIC_USER.of());
    if (!user.isOk()) {
      return unknown(encryption, user, ELASTIC_READER);
    }
    String name = user.tree().path("username").asText();
    JsonNode key = user.tree().path("api_key");
    if (key.has("id")) {
      name = key.path("name").asText() + " (an API key of " + name + ")";
    }
    Response privileges = cluster.send(lease, Api.ELASTIC_PRIVILEGES.of());
    if (privileges.isOk()) {
      return holding(List.of(privileges.tree()), name, encryption);
    }
    // The server does not work out the rights of a key that has roles, but those roles bound them.
    List<JsonNode> roles =
        key.has("id") ? rolesOfKey(cluster, lease, key.path("id").asText()) : List.of();
    if (roles.isEmpty()) {
      return new Account(
          name,
          encryption,
          false,
          List.of(),
          "its privileges: " + privileges.reason(),
          ELASTIC_READER);
    }
    return holding(roles, name, encryption)
        .with(
            List.of(
                "The key is judged by its own roles. It lacks those of their rights that its owner lacked."));
  }

  private static List<JsonNode> rolesOfKey(Cluster cluster, Lease lease, String id) {
    Response key = cluster.send(lease, Api.ELASTIC_KEY.of(id));
    return key.isOk()
        ? key.tree().at("/api_keys/0/role_descriptors").valueStream().toList()
        : List.of();
  }

  private static Account holding(List<JsonNode> roles, String name, String encryption) {
    List<String> excess = new ArrayList<>();
    for (JsonNode role : roles) {
      excess.addAll(beyondReading(texts(role, "cluster"), "the cluster"));
      for (JsonNode grant : role.path("indices")) {
        excess.addAll(
            beyondReading(texts(grant, "privileges"), String.join(",", texts(grant, "names"))));
      }
      texts(role, "run_as").forEach(other -> excess.add("run as " + other));
    }
    boolean superuser = roles.stream().anyMatch(role -> texts(role, "cluster").contains("all"));
    boolean readsAccounts =
        roles.stream()
            .flatMap(role -> role.path("indices").valueStream())
            .anyMatch(Accounts::readsSecurityIndex);
    return new Account(name, encryption, superuser, excess, "", ELASTIC_READER)
        .reading(readsAccounts ? List.of(".security") : List.of());
  }

  /** A name between slashes is a regular expression, which is taken to match. */
  private static boolean readsSecurityIndex(JsonNode grant) {
    return grant.path("allow_restricted_indices").asBoolean()
        && texts(grant, "privileges").stream()
            .anyMatch(privilege -> privilege.matches("all|read|indices:(data/(read/.*|\\*)|\\*)"))
        && texts(grant, "names").stream()
            .anyMatch(
                name ->
                    name.startsWith("/")
                        || new Glob(name).matches(".security-7")
                        || name.startsWith(".security"));
  }

  private static List<String> beyondReading(List<String> privileges, String place) {
    return privileges.stream()
        .filter(READING.asMatchPredicate().negate())
        .map(privilege -> "use " + privilege + " on " + place)
        .toList();
  }

  static Account openSearch(Cluster cluster, Lease lease) {
    String encryption = cluster.encryption(lease);
    Response user = cluster.send(lease, Api.OPENSEARCH_USER.of());
    if (!user.isOk()) {
      return unknown(encryption, user, OPENSEARCH_READER);
    }
    String name = user.tree().path("user_name").asText();
    List<String> roles = texts(user.tree(), "roles");
    String unchecked =
        "what its roles (%s) allow, which only a security administrator can read"
            .formatted(String.join(", ", roles));
    return roles.contains("all_access")
        ? new Account(name, encryption, true, List.of("all_access"), "", OPENSEARCH_READER)
        : new Account(name, encryption, false, List.of(), unchecked, OPENSEARCH_READER);
  }

  /** Without security the path has no handler, or version 7 says that the feature is off. */
  private static Account unknown(String encryption, Response response, String reader) {
    String reason = response.reason();
    List<String> everything = List.of("do anything, since the cluster's security is off");
    return List.of(400, 404, 405).contains(response.status())
            || reason.contains("xpack.security.enabled")
        ? new Account("", encryption, false, everything, "", reader)
        : new Account("", encryption, false, List.of(), "its privileges: " + reason, reader);
  }
}
