package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import mcpdb.calllog.LogSource;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Secret;
import mcpdb.json.Json;

/** Serves the log, and nothing else, to whoever has the token on this machine. */
public final class Viewer {
  private static final String JSON = "application/json";
  private static final String HTML = "text/html";
  private static final String TEXT = "text/plain";

  private final HttpServer server;
  private final LogPages pages;
  private final Page page;
  private final String token;
  private final boolean tokenIsOurs;

  static {
    // Headers and body go out as two writes, and the second would wait 40 ms for the first's
    // acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Port 0 takes any free one, and an empty token a random one. */
  public Viewer(LogSource source, int port, Secret token) throws IOException {
    this.pages = new LogPages(source);
    this.tokenIsOurs = token.isEmpty();
    this.token = tokenIsOurs ? UUID.randomUUID().toString().replace("-", "") : token.reveal();
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    // A server that fails to bind would leave its own socket open, at every retry.
    try (ServerSocket trial = new ServerSocket()) {
      trial.bind(address);
    }
    page = Page.load();
    server = HttpServer.create(address, 0);
    server.setExecutor(Executors.newFixedThreadPool(4, work -> Threads.daemon("viewer", work)));
    server.createContext("/", this::handle);
    server.start();
  }

  /** A token that the operator chose is a secret like any other, and is left out. */
  public String address() {
    return home(server.getAddress().getPort())
        + "?token="
        + (tokenIsOurs ? token : "<DB_LOG_TOKEN>");
  }

  /** The page, which asks for the token. */
  public static String home(int port) {
    return "http://127.0.0.1:" + port + "/";
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> query = query(exchange.getRequestURI());
      // A foreign name that was pointed at 127.0.0.1 would otherwise let its site read the log.
      if (!String.valueOf(exchange.getRequestHeaders().getFirst("Host"))
          .matches("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?")) {
        send(exchange, 403, TEXT, "Open the viewer as 127.0.0.1 or localhost.");
      } else if (!MessageDigest.isEqual(
          token.getBytes(UTF_8), query.getOrDefault("token", "").getBytes(UTF_8))) {
        // The page holds nothing of the log. It asks for the token, or finds it whole in an address
        // that a browser cuts at #.
        boolean home = exchange.getRequestURI().getPath().equals("/");
        send(
            exchange,
            401,
            home ? HTML : TEXT,
            home ? page.html() : "The token is missing or wrong.");
      } else if (!exchange.getRequestMethod().equals("GET")) {
        send(exchange, 405, TEXT, "The viewer is read-only.");
      } else {
        answer(exchange, query);
      }
    }
  }

  private void answer(HttpExchange exchange, Map<String, String> query) throws IOException {
    try {
      switch (exchange.getRequestURI().getPath()) {
        case "/" -> send(exchange, 200, HTML, page.html());
        case "/calls" -> send(exchange, 200, JSON, Json.write(pages.list(query)));
        case "/call" ->
            send(exchange, 200, JSON, Json.write(pages.entry(query.getOrDefault("id", ""))));
        default -> send(exchange, 404, TEXT, "There is no such page.");
      }
    } catch (IOException | UncheckedIOException e) {
      send(exchange, 500, TEXT, "The log cannot be read: " + requireNonNullElse(e.getCause(), e));
    }
  }

  /** A plus sign stays one, as in a token that was pasted into the address bar. */
  private static Map<String, String> query(URI uri) {
    Map<String, String> query = new HashMap<>();
    for (String pair : requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      query.put(
          parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1].replace("+", "%2B"), UTF_8));
    }
    return query;
  }

  private void send(HttpExchange exchange, int status, String type, String body)
      throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", page.policy());
    headers.set("Cache-Control", "no-store");
    headers.set("Referrer-Policy", "no-referrer");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    byte[] bytes = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
