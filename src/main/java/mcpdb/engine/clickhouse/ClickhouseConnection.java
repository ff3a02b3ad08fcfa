package mcpdb.engine.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TlsContexts;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.Row;

/** The driver's connection, with a way to send a text unchanged and to leave its result unread. */
final class ClickhouseConnection extends ConnectionImpl {
  private static final ClickHouseFormat FORMAT = ClickHouseFormat.TabSeparatedWithNamesAndTypes;
  private static final Duration KILL_WAIT = Duration.ofSeconds(2);

  private final Map<String, String> context = new HashMap<>();
  private final AccountSettings account;
  private volatile Client transport = getClient();
  private volatile boolean ended;

  /** Asks for the account's settings, which also proves the login and the database. */
  ClickhouseConnection(ConnectionTarget target, int connectMillis, String settingsQuery)
      throws SQLException {
    super(
        "jdbc:clickhouse:"
            + (target.tls().mode().isRequired() ? "https://" : "http://")
            + target.address(),
        properties(target, connectMillis));
    context.putAll(target.options());
    // The driver's own header for the database cannot carry a name beyond ASCII.
    if (!target.database().isEmpty()) {
      context.put("database", target.database());
    }
    try {
      List<Row> rows = new ArrayList<>();
      QuerySettings request = request(context);
      request.setNetworkTimeout(connectMillis + 1000L, ChronoUnit.MILLIS);
      JdbcReader.collecting(settingsQuery, List.of(), rows)
          .handler()
          .take(open(settingsQuery, request).asResultSet());
      account = new AccountSettings(rows);
    } catch (SQLException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private static Properties properties(ConnectionTarget target, int connectMillis) {
    Properties properties = new Properties();
    properties.setProperty("user", target.user());
    properties.setProperty("password", target.credential().current().reveal());
    properties.setProperty("database", "");
    properties.setProperty("client_name", DriverSettings.CLIENT_NAME);
    properties.setProperty("compress", "false");
    properties.setProperty("retry", "0");
    properties.setProperty("connection_timeout", String.valueOf(connectMillis + 1000L));
    properties.setProperty("socket_keepalive", "true");
    properties.setProperty("socket_tcp_nodelay", "true");
    properties.setProperty("client_network_buffer_size", "16384");
    if (target.tls().mode().isRequired()) {
      properties.put("ssl_context", TlsContexts.context(target.tls()));
      properties.setProperty(
          "ssl_mode", target.tls().mode() == Tls.Mode.VERIFY_FULL ? "STRICT" : "VERIFY_CA");
    }
    return properties;
  }

  AccountSettings account() {
    return account;
  }

  /** Sends a read and hands its result on. A query that is not read to its end is killed. */
  void read(HttpQuery outgoing, Read read, Lease lease) throws SQLException {
    String id = UUID.randomUUID().toString();
    Map<String, String> settings = new HashMap<>(context);
    List<String> notes = new ArrayList<>();
    settings.putAll(account.forRead(outgoing, lease, notes::add));
    outgoing.parameters().forEach((name, value) -> settings.put("param_" + name, value));
    lease.setRunning(
        new Lease.Running() {
          @Override
          public void cancel() {
            try (Client second = newTransport()) {
              kill(second, id, lease);
            }
            // The account may be unable to kill, or a load balancer may have chosen another server.
            abort();
          }

          @Override
          public void abort() {
            ended = true;
            transport.close();
          }
        });
    TabSeparated rows = null;
    try {
      rows = open(outgoing.sql(), request(settings).setQueryId(id));
      read.handler().take(rows.asResultSet());
      if (rows.hasTotals()) {
        notes.add("the last row holds the totals");
      }
      notes.forEach(read.warnings());
    } finally {
      if (rows != null && !rows.finish() && !ended) {
        dropTransport();
        kill(transport, id, lease);
      }
    }
  }

  private static QuerySettings request(Map<String, String> settings) {
    QuerySettings request = new QuerySettings().setFormat(FORMAT);
    settings.forEach(request::serverSetting);
    return request;
  }

  private TabSeparated open(String sql, QuerySettings request) throws SQLException {
    QueryResponse response;
    try {
      response = transport.query(sql, request).join();
    } catch (RuntimeException e) {
      throw ClickhouseFailures.of(e);
    }
    if (response.getFormat() != FORMAT) {
      dropTransport();
      throw ToolException.invalid("rows always come back as CSV. Leave the FORMAT clause out.");
    }
    return new TabSeparated(response.getInputStream());
  }

  /** Closing a response would read it to its end, and only closing its client cuts the socket. */
  private void dropTransport() {
    transport.close();
    transport = newTransport();
  }

  private Client newTransport() {
    return config.applyClientProperties(new Client.Builder()).build();
  }

  private void kill(Client client, String id, Lease lease) {
    String sql = "KILL QUERY WHERE query_id = '" + id + "' ASYNC";
    QuerySettings request = request(context);
    request.setNetworkTimeout(KILL_WAIT.toMillis(), ChronoUnit.MILLIS);
    long start = System.nanoTime();
    try (InputStream answer = client.query(sql, request).join().getInputStream()) {
      answer.transferTo(OutputStream.nullOutputStream());
    } catch (IOException | RuntimeException e) {
      // The closed socket or the time limit ends the query instead.
    } finally {
      lease.trace(sql, start);
    }
  }

  /**
   * There is no session to lose, and the transport checks its own sockets. The driver's check could
   * wait for ever.
   */
  @Override
  public boolean isValid(int seconds) {
    return !ended;
  }

  @Override
  public void close() throws SQLException {
    ended = true;
    transport.close();
    super.close();
  }
}
