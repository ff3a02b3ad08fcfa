package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLSession;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.EngineConnection;
import mcpdb.driver.TlsContexts;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.http.nio.ssl.TlsStrategy;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection to one node, for one request at a time. Closing it is how a search is
 * cancelled: the server ends the task of a client that has gone, and that needs no privilege.
 */
final class HttpConnection implements EngineConnection {
  /** Load balancers forget an idle connection after about a minute, some without a word. */
  private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(50);

  private final CloseableHttpAsyncClient http;
  private final Wire wire;
  private volatile @Nullable Receiver receiving;
  private volatile boolean closed;
  private volatile String encryption = "";

  HttpConnection(ConnectionTarget target, Endpoint endpoint, int connectMillis) {
    boolean tls = target.tls().mode().isRequired();
    Timeout connecting = Timeout.ofMilliseconds(connectMillis);
    http =
        HttpAsyncClients.custom()
            .setConnectionManager(
                PoolingAsyncClientConnectionManagerBuilder.create()
                    .setTlsStrategy(
                        tls
                            ? tlsStrategy(target.tls())
                            : (session, host, local, remote, attachment, timeout) -> false)
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(connecting)
                            .setSocketTimeout(Timeout.DISABLED)
                            .build())
                    .setDefaultTlsConfig(
                        TlsConfig.custom()
                            .setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_1)
                            .setHandshakeTimeout(connecting)
                            .build())
                    .build())
            .setIOReactorConfig(
                IOReactorConfig.custom().setIoThreadCount(1).setSoKeepAlive(true).build())
            .setThreadFactory(work -> Threads.daemon("search", work))
            // The login goes to the URL's host and nowhere else: no proxy, no redirect.
            .setRoutePlanner(new DefaultRoutePlanner(null))
            .disableRedirectHandling()
            .disableAutomaticRetries()
            .disableCookieManagement()
            .disableContentCompression()
            .setKeepAliveStrategy((response, context) -> KEEP_ALIVE)
            .setUserAgent(DriverSettings.CLIENT_NAME)
            .setDefaultHeaders(headers(target))
            .addResponseInterceptorLast(
                (response, entity, context) -> {
                  SSLSession session = HttpCoreContext.cast(context).getSSLSession();
                  encryption = session == null ? "" : session.getProtocol();
                })
            .build();
    HttpHost host = new HttpHost(tls ? "https" : "http", endpoint.host(), endpoint.port());
    String prefix = target.options().getOrDefault(SearchEngine.PATH_PREFIX, "");
    wire =
        target.engine().equals(SearchEngine.OPENSEARCH)
            ? new OpenSearchWire(http, host, prefix)
            : new ElasticsearchWire(http, host, prefix);
    http.start();
  }

  private static TlsStrategy tlsStrategy(Tls tls) {
    return new DefaultClientTlsStrategy(
        TlsContexts.context(tls),
        HostnameVerificationPolicy.CLIENT,
        tls.mode() == Tls.Mode.VERIFY_FULL
            ? new DefaultHostnameVerifier()
            : NoopHostnameVerifier.INSTANCE);
  }

  private static List<BasicHeader> headers(ConnectionTarget target) {
    // The server shows this beside the task, and in its slow log.
    BasicHeader origin = new BasicHeader("X-Opaque-Id", DriverSettings.CLIENT_NAME);
    String secret = target.credential().current().reveal();
    if (target.user().isEmpty() && secret.isEmpty()) {
      return List.of(origin);
    }
    String login =
        target.user().isEmpty()
            ? "ApiKey " + (secret.contains(":") ? base64(secret) : secret)
            : "Basic " + base64(target.user() + ":" + secret);
    return List.of(origin, new BasicHeader("Authorization", login, true));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  Response exchange(Api.Read read, Lease lease) throws IOException {
    Receiver receiver = new Receiver();
    receiving = receiver;
    if (closed) {
      throw new IOException("the connection was closed");
    }
    long start = System.nanoTime();
    try {
      try {
        wire.send(read, receiver);
      } catch (RuntimeException e) {
        receiver.fail(e);
      }
      return receiver.await();
    } finally {
      receiving = null;
      lease.trace(read.toString(), start);
    }
  }

  /** The TLS protocol of the last exchange, or empty. */
  String encryption() {
    return encryption;
  }

  @Override
  public boolean isReusable() {
    return !closed;
  }

  @Override
  public void close() {
    closed = true;
    http.close(CloseMode.IMMEDIATE);
    Receiver receiver = receiving;
    if (receiver != null) {
      receiver.fail(new IOException("the connection was closed"));
    }
  }
}
