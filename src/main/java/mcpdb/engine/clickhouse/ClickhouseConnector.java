package mcpdb.engine.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.enums.SSLMode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secret;
import mcpdb.driver.Connecting;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.IdleConnections;
import mcpdb.driver.TlsContexts;

/** Makes the driver's clients for one target, and the sessions on them. */
final class ClickhouseConnector {
  private final ConnectionTarget target;
  private final DriverSettings settings;

  private final ConnectionPool<ClickhouseSession> pool;

  ClickhouseConnector(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.settings = settings;
    this.pool = new ConnectionPool<>(target, settings, new IdleConnections<>(this::open));
  }

  ConnectionPool<ClickhouseSession> pool() {
    return pool;
  }

  private ClickhouseSession open(Lease lease) {
    return Connecting.open(
        lease,
        target,
        () -> new ClickhouseSession(client(), target, pool, lease),
        failure ->
            failure instanceof SQLException e
                ? ClickhouseFailures.connecting(e, target)
                : Connecting.network(target, failure));
  }

  private Client.Builder client() throws IOException {
    Endpoint server = target.endpoints().get(0);
    Optional<Endpoint> via =
        target
            .route()
            .lastingVia(server)
            .map(address -> new Endpoint(address.getAddress().getHostAddress(), address.getPort()));
    Secret password = target.credential().current();
    boolean tls = target.tls().mode().isRequired();
    Client.Builder client =
        new Client.Builder()
            .addEndpoint((tls ? "https://" : "http://") + via.orElse(server))
            .setUsername(target.user())
            .setPassword(password.reveal())
            .setDefaultDatabase("")
            .setClientName(DriverSettings.CLIENT_NAME)
            .compressServerResponse(false)
            .setMaxRetries(0)
            .setConnectTimeout(settings.connectTimeoutMillis() + 1000L)
            .setSocketKeepAlive(true)
            .setSocketTcpNodelay(true)
            .setClientNetworkBufferSize(16_384);
    if (tls) {
      // The driver would check the address that it dials, so the context checks the name.
      client
          .setSSLContext(TlsContexts.context(target.tls(), server.host()))
          .setSSLMode(SSLMode.VERIFY_CA);
    }
    if (tls
        && target.tls().identity() != null
        && password.isEmpty()
        && !target.user().equals("default")) {
      // The driver's own switch for a login by certificate does not go with a context of ours.
      client.useHTTPBasicAuth(false).httpHeader("X-ClickHouse-SSL-Certificate-Auth", "on");
    }
    if (via.isPresent()) {
      client.httpHeader("Host", server.toString()).sslSocketSNI(server.host());
    }
    return client;
  }
}
