package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSession;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.target.Tls;
import mcpdb.driver.Connecting;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.EngineConnection;
import mcpdb.driver.TlsContexts;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.nio.AsyncClientConnectionManager;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.core5.http.ContentTooLongException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One of a product's clients, held to one socket and one request at a time. Closing it is how a
 * search is cancelled: the server ends the task of a client that has gone, and that needs no
 * privilege.
 */
abstract class HttpConnection implements EngineConnection {
  /** Load balancers forget an idle connection after about a minute, some without a word. */
  private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(50);

  private static final Pattern UNSUPPORTED_PATH =
      Pattern.compile("Your request: '[^']*+' is not allowed");

  private final ConnectionTarget target;
  private final AsyncClientConnectionManager sockets;
  private volatile @Nullable HttpClientContext answered;
  private volatile CompletableFuture<Response> pending = new CompletableFuture<>();
  private volatile RequestConfig config = RequestConfig.DEFAULT;
  private volatile @Nullable BufferTurn turn;
  private volatile boolean closed;

  HttpConnection(ConnectionTarget target, Timeout connecting) {
    this.target = target;
    sockets =
        PoolingAsyncClientConnectionManagerBuilder.create()
            .setMaxConnTotal(1)
            .setDnsResolver(new RouteResolver(target.route()))
            .setTlsStrategy(
                new DefaultClientTlsStrategy(
                    TlsContexts.context(target.tls()),
                    HostnameVerificationPolicy.CLIENT,
                    target.tls().mode() == Tls.Mode.VERIFY_FULL
                        ? new DefaultHostnameVerifier()
                        : NoopHostnameVerifier.INSTANCE))
            .setDefaultConnectionConfig(
                ConnectionConfig.custom().setConnectTimeout(connecting).build())
            .setDefaultTlsConfig(
                TlsConfig.custom()
                    .setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_1)
                    .setHandshakeTimeout(connecting)
                    .build())
            .build();
  }

  abstract Closeable client();

  abstract CompletableFuture<Response> send(Api.Read read);

  /** The server's answer, if this is the exception that the client makes of some statuses. */
  abstract Optional<Response> responseIn(Throwable failure);

  String pathPrefix() {
    return target.options().getOrDefault(SearchEngine.PATH_PREFIX, "/");
  }

  HttpHost[] hosts() {
    String scheme = target.tls().mode().isRequired() ? "https" : "http";
    return target.endpoints().stream()
        .map(node -> new HttpHost(scheme, node.host(), node.port()))
        .toArray(HttpHost[]::new);
  }

  HttpAsyncClientBuilder configure(HttpAsyncClientBuilder http) {
    return http.setConnectionManager(sockets)
        .setIOReactorConfig(
            IOReactorConfig.custom().setIoThreadCount(1).setSoKeepAlive(true).build())
        .setThreadFactory(work -> Threads.daemon("search", work))
        // The login goes to the URL's hosts and nowhere else: no proxy, no redirect.
        .setRoutePlanner(new DefaultRoutePlanner(null))
        .disableRedirectHandling()
        .disableAutomaticRetries()
        .disableCookieManagement()
        .disableContentCompression()
        .setKeepAliveStrategy((response, context) -> KEEP_ALIVE)
        .setDefaultHeaders(headers())
        // Elastic's client drops the configuration of a request.
        .addExecInterceptorFirst(
            "config",
            (request, body, scope, chain, callback) -> {
              scope.clientContext.setRequestConfig(config);
              BufferTurn needed = turn;
              chain.proceed(
                  request,
                  body,
                  scope,
                  needed == null ? callback : needed.guard(callback, () -> closed));
            })
        .addResponseInterceptorLast(
            (response, entity, context) -> {
              answered = HttpClientContext.cast(context);
              // Elastic's client would inflate such a body past the bound, though none is asked
              // for.
              response.removeHeaders("Content-Encoding");
            });
  }

  /**
   * Keeps to the host that has answered. The libraries would take turns among them all, which needs
   * a new socket each time, and would repeat on the next host a search that an administrator ended.
   */
  <N> void select(Iterable<N> nodes, Function<N, HttpHost> host) {
    HttpClientContext last = answered;
    for (Iterator<N> each = nodes.iterator(); last != null && each.hasNext(); ) {
      if (!host.apply(each.next()).equals(last.getHttpRoute().getTargetHost())) {
        each.remove();
      }
    }
  }

  private List<BasicHeader> headers() {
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

  /** As the other, once it is this response's turn to be held. */
  Response exchange(Lease lease, Api.Read read, BufferTurn needed) throws IOException {
    turn = needed;
    try {
      return exchange(lease, read, Timeout.DISABLED);
    } finally {
      turn = null;
    }
  }

  /**
   * Waits no longer than {@code silence} for a byte. Throws only for what is wrong with the
   * connection, the login or the response's size.
   */
  Response exchange(Lease lease, Api.Read read, Timeout silence) throws IOException {
    config = RequestConfig.custom().setResponseTimeout(silence).build();
    long start = System.nanoTime();
    try {
      return admitted(await(read));
    } finally {
      // An idle connection must not hold on to its last answer.
      pending = new CompletableFuture<>();
      lease.trace(read.toString(), start);
    }
  }

  private Response await(Api.Read read) throws IOException {
    try {
      pending = send(read);
      if (closed) {
        throw new IOException("the connection was closed");
      }
      return pending.join();
    } catch (RuntimeException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof ToolException worded) {
          throw worded;
        }
        if (cause instanceof OutOfMemoryError error) {
          throw error;
        }
        if (cause instanceof ContentTooLongException) {
          throw new Response.Oversized();
        }
        Optional<Response> response = responseIn(cause);
        if (response.isPresent()) {
          return response.get();
        }
      }
      throw new IOException(e);
    }
  }

  private Response admitted(Response response) {
    // Amazon answers so for a path that its service leaves out, whatever the login.
    if (response.status() == 401 && !UNSUPPORTED_PATH.matcher(response.body().toString()).find()) {
      // The next connection asks for the credential again.
      close();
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

  /** The TLS protocol of the last exchange, or empty. */
  String encryption() {
    return Optional.ofNullable(answered)
        .map(HttpClientContext::getSSLSession)
        .map(SSLSession::getProtocol)
        .orElse("");
  }

  @Override
  public boolean isReusable() {
    return !closed;
  }

  @Override
  public void close() {
    closed = true;
    // The client's own close would wait for the request that is under way.
    sockets.close(CloseMode.IMMEDIATE);
    pending.cancel(false);
    Threads.run(() -> Closer.closeQuietly(client()));
  }

  /** Only the address changes, so TLS and the Host header keep the endpoint's own name. */
  private static final class RouteResolver extends SystemDefaultDnsResolver {
    private final Route route;

    RouteResolver(Route route) {
      this.route = route;
    }

    @Override
    public List<InetSocketAddress> resolve(String host, int port) throws UnknownHostException {
      Optional<InetSocketAddress> address;
      try {
        address = route.via(new Endpoint(host, port));
      } catch (IOException e) {
        throw Connecting.cannotConnect(String.valueOf(e.getMessage()));
      }
      return address.isPresent() ? List.of(address.get()) : super.resolve(host, port);
    }
  }
}
