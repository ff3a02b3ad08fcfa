package mcpdb.domain.target;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/**
 * Everything that decides where a connection goes and as whom. Equal targets share one driver.
 *
 * @param endpoints empty for a file database
 * @param user empty when the URL names none
 * @param database empty when the URL names none; the absolute path of a file database
 * @param options the engine's honoured URL options, under their canonical names
 */
public record ConnectionTarget(
    String engine,
    String scheme,
    List<Endpoint> endpoints,
    Route route,
    String user,
    Credential credential,
    String database,
    Tls tls,
    Map<String, String> options) {

  /** The option that holds the URL's own limit on a call, in milliseconds. */
  public static final String TIME_LIMIT = "statement_timeout";

  public ConnectionTarget withDatabase(String other) {
    return new ConnectionTarget(
        engine, scheme, endpoints, route, user, credential, other, tls, options);
  }

  public ConnectionTarget withCredential(Credential other) {
    return new ConnectionTarget(
        engine, scheme, endpoints, route, user, other, database, tls, options);
  }

  /** The same target on one of a cluster's nodes. */
  public ConnectionTarget at(Endpoint node) {
    return new ConnectionTarget(
        engine, scheme, List.of(node), route, user, credential, database, tls, options);
  }

  public boolean isFile() {
    return endpoints.isEmpty();
  }

  /** Whether the two name the same file, or a server in common. */
  public boolean sharesServerWith(ConnectionTarget other) {
    return isFile()
        ? database.equals(other.database)
        : endpoints.stream()
            .anyMatch(mine -> other.endpoints.stream().anyMatch(mine::isSameServer));
  }

  /** The endpoints as they stand in a URL. */
  public String address() {
    return endpoints.stream().map(Endpoint::toString).collect(joining(","));
  }

  /** Safe to show: no password and no options. */
  @Override
  public String toString() {
    if (isFile()) {
      return database;
    }
    return (user.isEmpty() ? "" : user + "@")
        + address()
        + (database.isEmpty() ? "" : "/" + database)
        + (route.label().isEmpty() ? "" : " via " + route.label());
  }
}
