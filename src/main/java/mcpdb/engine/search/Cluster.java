package mcpdb.engine.search;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secrets;
import mcpdb.driver.Connecting;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.IdleConnections;
import mcpdb.json.Json;

/** Sends reads to one target over a few kept links. */
final class Cluster implements AutoCloseable {
  /** The name of a cluster that does not tell this account its own. */
  private static final String UNNAMED = "cluster";

  /** {@code version} is empty where the account may not ask. */
  record Identity(String name, String version) {}

  private final ConnectionTarget target;
  private final ConnectionPool<HttpConnection> links;
  private volatile String encryption = "";

  Cluster(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    links = new ConnectionPool<>(target, settings, new IdleConnections<>(this::open));
  }

  /** Throws only for what is wrong with the link or the login. */
  Response send(Lease lease, Api.Read read) {
    return links.use(
        lease,
        link -> {
          Response response = admitted(link.exchange(read, lease));
          encryption = link.encryption();
          return response;
        });
  }

  private Response admitted(Response response) {
    if (response.status() == 401) {
      // A proxy may repeat the header, whose encoded form is not among the known secrets.
      throw Connecting.login(
          target,
          response.reason().replaceAll("(Basic|ApiKey) [\\w+/=-]{8,}", "$1 " + Secrets.MASK));
    }
    if (response.status() / 100 == 3) {
      throw Connecting.cannotConnect(
          target.address()
              + " answered with a redirect, which is never followed. Give the cluster's own address (not Kibana's), with +https if it needs TLS.");
    }
    return response;
  }

  private HttpConnection open(Lease lease) {
    return Connecting.open(
        lease,
        target,
        () -> firstThatAnswers(lease),
        failure -> Connecting.network(target, failure));
  }

  private HttpConnection firstThatAnswers(Lease lease) throws IOException {
    int millis = Math.max(1, lease.limits().connectTimeoutMillis() / target.endpoints().size());
    for (Iterator<Endpoint> endpoints = target.endpoints().iterator(); ; ) {
      HttpConnection link = new HttpConnection(target, endpoints.next(), millis);
      // A node that accepts and then says nothing must hold up neither the next one nor a thread.
      CompletableFuture<Boolean> greeted = new CompletableFuture<>();
      var unused =
          greeted
              .completeOnTimeout(false, millis, TimeUnit.MILLISECONDS)
              .thenAccept(
                  well -> {
                    if (!well) {
                      link.close();
                    }
                  });
      try {
        greet(lease, link);
        if (greeted.complete(true)) {
          return link;
        }
        throw new SocketTimeoutException();
      } catch (IOException e) {
        if (!endpoints.hasNext()) {
          throw link.isReusable() ? e : new SocketTimeoutException();
        }
      } finally {
        greeted.complete(false);
      }
    }
  }

  private void greet(Lease lease, HttpConnection link) throws IOException {
    Response root = admitted(link.exchange(Api.ROOT.of(), lease));
    if (root.status() >= 502
        || (!root.isForbidden() && !root.body().toString().stripLeading().startsWith("{"))) {
      throw new IOException("it answered " + root.reason());
    }
    if (!target.database().isEmpty()) {
      Response named = root.isOk() ? root : link.exchange(Api.LOCAL_NODE.of(), lease);
      if (!identity(named).name().equals(target.database())) {
        throw Connecting.unknownDatabase(target)
            .withHint(
                "A cluster is its own one database: name none, and give an index to search as index.");
      }
    }
  }

  /** Some distributions do not serve the root, and an account without monitor may ask neither. */
  Identity identity(Lease lease) {
    Response root = send(lease, Api.ROOT.of());
    return identity(root.isOk() ? root : send(lease, Api.LOCAL_NODE.of()));
  }

  private static Identity identity(Response response) {
    if (response.isForbidden()) {
      return new Identity(UNNAMED, "");
    }
    Map<String, Object> tree = response.tree();
    Object version =
        Json.map(tree.get("nodes")).values().stream()
            .findFirst()
            .<Object>map(node -> Json.at(node, "version"))
            .orElse(Json.at(tree, "version", "number"));
    return new Identity(Json.text(tree.getOrDefault("cluster_name", UNNAMED)), Json.text(version));
  }

  /** The TLS protocol last used, or empty. */
  String encryption() {
    return encryption;
  }

  @Override
  public void close() {
    links.close();
  }
}
