package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.IdleConnections;
import org.apache.hc.core5.util.Timeout;

/** Sends reads to one target over a few kept connections. */
final class Cluster implements AutoCloseable {
  /** The name of a cluster that does not tell this account its own. */
  private static final String UNNAMED = "cluster";

  /** {@code version} is empty where the account may not ask. */
  record Identity(String name, String version) {}

  private final ConnectionTarget target;
  private final ConnectionPool<HttpConnection> pool;

  Cluster(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    pool = new ConnectionPool<>(target, settings, new IdleConnections<>(this::open));
  }

  Response send(Lease lease, Api.Read read) {
    return pool.use(lease, connection -> connection.exchange(lease, read, Timeout.DISABLED));
  }

  /** For a response whose size the user decides. */
  Response send(Lease lease, Api.Read read, BufferTurn turn) {
    return pool.use(lease, connection -> connection.exchange(lease, read, turn));
  }

  /** A request that can be sent side by side with others. */
  Deferred<Response> defer(Lease lease, Api.Read read) {
    return new Deferred<>(lease, own -> send(own, read));
  }

  private HttpConnection open(Lease lease) {
    return Connecting.open(
        lease, target, () -> connect(lease), failure -> Connecting.network(target, failure));
  }

  /** The client takes its first request from host to host, each with a part of the time. */
  private HttpConnection connect(Lease lease) throws IOException {
    Timeout each =
        Timeout.ofMilliseconds(
            Math.max(1, lease.limits().connectTimeoutMillis() / target.endpoints().size()));
    HttpConnection connection =
        target.engine().equals(SearchEngine.OPENSEARCH)
            ? new OpenSearchConnection(target, each)
            : new ElasticsearchConnection(target, each);
    try {
      Response root = connection.exchange(lease, Api.ROOT.of(), each);
      if (root.status() >= 502
          || (!root.isForbidden() && !root.body().toString().stripLeading().startsWith("{"))) {
        throw new IOException("it answered " + root.reason());
      }
      if (!target.database().isEmpty()) {
        Response named = root.isOk() ? root : connection.exchange(lease, Api.LOCAL_NODE.of(), each);
        if (!identity(named).name().equals(target.database())) {
          throw Connecting.unknownDatabase(target)
              .withHint(
                  "A cluster is its own one database: name none, and give an index to search as index.");
        }
      }
      return connection;
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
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
    JsonNode tree = response.tree();
    JsonNode version = tree.findPath("version");
    return new Identity(
        tree.path("cluster_name").asText(UNNAMED), version.path("number").asText(version.asText()));
  }

  /** The TLS protocol in use, or empty. */
  String encryption(Lease lease) {
    return pool.use(lease, HttpConnection::encryption);
  }

  @Override
  public void close() {
    pool.close();
  }
}
