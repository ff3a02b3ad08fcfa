package mcpdb.engine.search;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mcpdb.domain.Call;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Endpoint;
import mcpdb.domain.Secrets;
import mcpdb.driver.Connecting;
import mcpdb.driver.LinkPool;
import mcpdb.json.Json;

/** Sends reads to one target over a few kept links. */
final class Cluster implements AutoCloseable {
  /** The name of a cluster that does not tell this account its own. */
  private static final String UNNAMED = "cluster";

  /** {@code version} is empty where the account may not ask. */
  record Identity(String name, String version) {}

  private final ConnectionTarget target;
  private final LinkPool<Link> links;
  private volatile String encryption = "";

  Cluster(ConnectionTarget target) {
    this.target = target;
    links = new LinkPool<>(target, this::open);
  }

  /** Throws only for what is wrong with the link or the login. */
  Response send(Call call, Api.Read read) {
    return links.send(
        call,
        link -> {
          Response response = admitted(link.exchange(read, call.tracer()));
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

  private Link open(Call call) {
    return Connecting.open(
        call, target, () -> firstThatAnswers(call), failure -> Connecting.network(target, failure));
  }

  private Link firstThatAnswers(Call call) throws IOException {
    int millis = Math.max(1, call.limits().connectTimeoutMillis() / target.endpoints().size());
    for (Iterator<Endpoint> endpoints = target.endpoints().iterator(); ; ) {
      Link link = new Link(target, endpoints.next(), millis);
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
        greet(call, link);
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

  private void greet(Call call, Link link) throws IOException {
    Response root = admitted(link.exchange(Api.ROOT.of(), call.tracer()));
    if (root.status() >= 502
        || (!root.isForbidden() && !root.body().toString().stripLeading().startsWith("{"))) {
      throw new IOException("it answered " + root.reason());
    }
    if (!target.database().isEmpty()) {
      Response named = root.isOk() ? root : link.exchange(Api.LOCAL_NODE.of(), call.tracer());
      if (!identity(named).name().equals(target.database())) {
        throw Connecting.unknownDatabase(target)
            .withHint(
                "A cluster is its own one database: name none, and give an index to search as index.");
      }
    }
  }

  /** Some distributions do not serve the root, and an account without monitor may ask neither. */
  Identity identity(Call call) {
    Response root = send(call, Api.ROOT.of());
    return identity(root.isOk() ? root : send(call, Api.LOCAL_NODE.of()));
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
