package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;

/**
 * Stands on loopback before a test server and plays what its build lacks: TLS, logins and roles.
 */
final class Front implements AutoCloseable {
  /** An answer of the front's own. */
  record Canned(int status, String body) {}

  static final Canned UNAUTHORIZED =
      new Canned(
          401,
          "{\"error\":{\"type\":\"security_exception\",\"reason\":\"unable to authenticate\"},\"status\":401}");
  static final Canned FORBIDDEN =
      new Canned(
          403,
          "{\"error\":{\"type\":\"security_exception\",\"reason\":\"action is unauthorized\"},\"status\":403}");

  /** Each request's method and raw path. */
  final List<String> seen = new CopyOnWriteArrayList<>();

  /** The far end of each socket that a request came over. */
  final Set<InetSocketAddress> clients = ConcurrentHashMap.newKeySet();

  /** Headers that go with every answer. */
  final List<String> warnings = new CopyOnWriteArrayList<>();

  private final SearchDatabase database;
  private final HttpServer server;

  /**
   * {@code rule} gets the path and the Authorization header, and gives null to pass the request on.
   */
  Front(SearchDatabase database, boolean tls, BiFunction<String, String, Canned> rule)
      throws IOException, GeneralSecurityException {
    this.database = database;
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = tls ? HttpsServer.create(address, 0) : HttpServer.create(address, 0);
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(TestAuthority.get().serverContext()));
    }
    server.createContext("/", exchange -> answer(exchange, rule));
    server.start();
  }

  /** Passes every request on. */
  Front(SearchDatabase database, boolean tls) throws IOException, GeneralSecurityException {
    this(database, tls, (path, login) -> null);
  }

  private void answer(HttpExchange exchange, BiFunction<String, String, Canned> rule)
      throws IOException {
    String path = exchange.getRequestURI().toString();
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    seen.add(exchange.getRequestMethod() + " " + path);
    clients.add(exchange.getRemoteAddress());
    Canned answer =
        rule.apply(path, String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
    if (answer == null) {
      HttpResponse<String> real =
          database.send(exchange.getRequestMethod(), path.replaceFirst("^/prefix/", "/"), body);
      answer = new Canned(real.statusCode(), real.body());
    }
    byte[] bytes = answer.body().getBytes(UTF_8);
    exchange.getResponseHeaders().add("Location", "/elsewhere");
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    warnings.forEach(warning -> exchange.getResponseHeaders().add("Warning", warning));
    exchange.sendResponseHeaders(answer.status(), bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  String url() {
    return Urls.withAddress(database.url(), "127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
