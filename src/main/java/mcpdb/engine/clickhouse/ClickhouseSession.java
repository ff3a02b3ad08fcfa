package mcpdb.engine.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.ConnectionPool;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlSession;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection, and the settings of its account. ClickHouse has no snapshot that spans
 * statements, so each read sees the data of its own moment.
 */
final class ClickhouseSession implements SqlSession {
  private static final ClickHouseFormat FORMAT = ClickHouseFormat.TabSeparatedWithNamesAndTypes;
  private static final Duration KILL_WAIT = Duration.ofSeconds(2);
  private static final Pattern INSERT = Pattern.compile("(?i)\\binsert\\b");

  private final Client.Builder clients;
  private final ConnectionPool<ClickhouseSession> pool;

  private final Map<String, String> context = new HashMap<>();
  private final AccountSettings account;
  private volatile Client client;
  private volatile String queryId = "";
  private volatile boolean ended;
  private volatile boolean heardCancel;
  private @Nullable Read current;

  /** Asks for the account's settings, which also proves the login and the database. */
  ClickhouseSession(
      Client.Builder clients,
      ConnectionTarget target,
      ConnectionPool<ClickhouseSession> pool,
      Lease lease)
      throws SQLException {
    this.clients = clients;
    this.pool = pool;

    this.client = clients.build();
    context.putAll(target.options());
    // The driver's own header for the database cannot carry a name beyond ASCII.
    if (!target.database().isEmpty()) {
      context.put("database", target.database());
    }
    try {
      QuerySettings request = request(context);
      request.setNetworkTimeout(lease.limits().connectTimeoutMillis() + 1000L, ChronoUnit.MILLIS);
      List<Row> rows = new ArrayList<>();
      Read read =
          Read.collecting(
              Read.Purpose.CATALOG, ClickhouseDialect.RESOURCES.get("account_settings"), rows);
      read.handler().take(new TabSeparated(open(read.sql(), request), false, lease));
      account = new AccountSettings(rows);
    } catch (UncheckedSqlException e) {
      close();
      throw e.failure();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void run(Lease lease, Batch batch) throws IOException {
    try {
      List<SettingsClause> preamble =
          batch.preamble().stream().flatMap(sql -> SettingsClause.ofSet(sql).stream()).toList();
      for (Read read : batch.reads()) {
        if (account.canInsertIntoFunctions() && INSERT.matcher(read.sql()).find()) {
          send(
              Read.catalog(
                  "EXPLAIN AST " + read.sql(),
                  read.binds(),
                  tree -> tree.forEach(ClickhouseSession::refuseInsert)),
              List.of(),
              lease);
        }
        send(read, preamble, lease);
      }
    } catch (UncheckedSqlException e) {
      if (lease.isStopped() && !ClickhouseFailures.isBroken(e.failure())) {
        heardCancel = true;
      }
      lease.checkActive();
      if (ClickhouseFailures.isBroken(e.failure()) || ClickhouseFailures.isOwnLogin(e.failure())) {
        throw new IOException(e);
      }
      if (ClickhouseFailures.mayFollowAccountChange(e.failure())) {
        close();
      }
      throw ClickhouseFailures.querying(e.failure(), lease);
    }
  }

  /** Takes a line of the tree that the server's own parser made of a statement. */
  private static void refuseInsert(Row node) {
    if (node.first().strip().startsWith("InsertQuery")) {
      throw ToolException.refused(
          "ClickHouse reads the statement as an INSERT. Rewrite it as a plain SELECT.");
    }
  }

  /** Sends a read and hands its result on. A query that is not read to its end is killed. */
  private void send(Read read, List<SettingsClause> preamble, Lease lease) {
    current = read;
    HttpQuery query = HttpQuery.of(read);
    Map<String, String> settings = new HashMap<>(context);
    List<String> notes = new ArrayList<>(query.notes());
    settings.putAll(account.forRead(preamble, query, lease, notes::add));
    query.parameters().forEach((name, value) -> settings.put("param_" + name, value));
    queryId = UUID.randomUUID().toString();
    lease.checkActive();
    long start = System.nanoTime();
    TabSeparated rows = null;
    try {
      rows =
          new TabSeparated(
              open(query.sql(), request(settings).setQueryId(queryId)), query.totals(), lease);
      read.handler().take(rows);
      if (rows.hasTotals()) {
        notes.add("the last row holds the totals");
      }
      notes.forEach(read.warnings());
    } finally {
      lease.trace(query.traced(), start);
      if (rows != null && !rows.finish() && !ended) {
        replaceClient();
        long killed = System.nanoTime();
        kill(queryId);
        lease.trace(killing(queryId), killed);
      }
    }
  }

  private static QuerySettings request(Map<String, String> settings) {
    QuerySettings request = new QuerySettings().setFormat(FORMAT);
    settings.forEach(request::serverSetting);
    return request;
  }

  private InputStream open(String sql, QuerySettings request) {
    QueryResponse response;
    try {
      response = client.query(sql, request).join();
    } catch (RuntimeException e) {
      throw new UncheckedSqlException(ClickhouseFailures.of(e));
    }
    if (response.getFormat() != FORMAT) {
      close();
      throw ToolException.invalid("rows always come back as CSV. Leave the FORMAT clause out.");
    }
    return response.getInputStream();
  }

  /** Closing a response would read it to its end, and only closing its client cuts the socket. */
  private void replaceClient() {
    client.close();
    client = clients.build();
  }

  private static String killing(String id) {
    return "KILL QUERY WHERE query_id = '" + id + "' ASYNC";
  }

  /** Returns whether the server was running it. */
  private boolean kill(String id) {
    QuerySettings request = request(context);
    request.setNetworkTimeout(KILL_WAIT.toMillis(), ChronoUnit.MILLIS);
    try (InputStream answer = open(killing(id), request)) {
      return new String(answer.readAllBytes(), StandardCharsets.UTF_8).contains(id);
    } catch (IOException | RuntimeException e) {
      // The closed socket or the time limit ends the query instead.
      return false;
    }
  }

  @Override
  public boolean confirmsCancel() {
    return heardCancel;
  }

  @Override
  public void cancel() {
    try {
      if (pool.useToCancel(other -> other.kill(queryId))) {
        heardCancel = true;
      }
    } finally {
      // The account may be unable to kill, or a load balancer may have chosen another server.
      close();
    }
  }

  @Override
  public @Nullable Read current() {
    return current;
  }

  @Override
  public boolean isReusable() {
    return !ended;
  }

  @Override
  public void close() {
    ended = true;
    client.close();
  }
}
