package mcpdb.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways of hosted services, against stand-ins on loopback. */
class CloudLoginsIT {
  private static final String TOKEN = "ZQ" + "t".repeat(1500);

  @TempDir Path home;

  /**
   * Plays a MySQL account of RDS or Azure, which asks for its token in clear text, and returns what
   * it was sent for that.
   */
  private static String askForClearText(ServerSocket listener, boolean tls) throws Exception {
    try (Socket plain = listener.accept()) {
      Socket link = plain;
      int capabilities = 0x1 | 0x4 | 0x200 | 0x8000 | 0x80000 | 0x200000 | (tls ? 0x800 : 0);
      ByteBuffer greeting =
          ByteBuffer.allocate(74)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put((byte) 10)
              .put("8.0.40\0".getBytes(UTF_8))
              .putInt(1)
              .put("12345678\0".getBytes(UTF_8))
              .putShort((short) capabilities)
              .put((byte) 45)
              .putShort((short) 2)
              .putShort((short) (capabilities >> 16))
              .put((byte) 21)
              .put(new byte[10])
              .put("123456789012\0mysql_native_password\0".getBytes(UTF_8));
      write(link, 0, greeting.array());
      read(link);
      if (tls) {
        link =
            TestAuthority.get().serverContext().getSocketFactory().createSocket(plain, null, true);
        read(link);
      }
      write(link, tls ? 3 : 2, "\u00femysql_clear_password\0".getBytes(ISO_8859_1));
      String sent = read(link);
      write(link, 5, ("\u00ff\u0015\u0004#28000Access denied for " + TOKEN).getBytes(ISO_8859_1));
      return sent;
    } catch (IOException e) {
      return "";
    }
  }

  private static void write(Socket link, int sequence, byte[] body) throws IOException {
    link.getOutputStream()
        .write(
            ByteBuffer.allocate(4 + body.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(body.length | sequence << 24)
                .put(body)
                .array());
  }

  private static String read(Socket link) throws IOException {
    DataInputStream in = new DataInputStream(link.getInputStream());
    return new String(in.readNBytes(Integer.reverseBytes(in.readInt()) & 0xffffff), ISO_8859_1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mysqlGetsATokenInClearTextOnlyOverTls(boolean tls) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of(
                    "DB_URL",
                    "mysql://app@127.0.0.1:" + listener.getLocalPort(),
                    "DB_PASSWORD_COMMAND",
                    "echo " + TOKEN))) {
      Future<String> sent = Threads.WORKERS.submit(() -> askForClearText(listener, tls));
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains(tls ? "rejected" : "TLS")
          .doesNotContain("ZQ");
      assertThat(sent.get().contains(TOKEN)).isEqualTo(tls);
    }
  }

  @Test
  void amazonsAnswerToAPathThatItLacksIsNoWrongPassword() throws IOException {
    HttpServer server =
        http(
            exchange ->
                exchange.getRequestURI().getPath().equals("/")
                    ? Map.entry(200, "{\"cluster_name\":\"c\",\"version\":{\"number\":\"7.10.2\"}}")
                    : Map.entry(
                        401,
                        "{\"Message\":\"Your request: '"
                            + exchange.getRequestURI().getPath()
                            + "' is not allowed.\"}"));
    try {
      assertThat(
              Run.jar(
                      Map.of(
                          "DB_URL",
                          "elasticsearch://app:secret-1@127.0.0.1:"
                              + server.getAddress().getPort()),
                      "doctor")
                  .out())
          .contains("not fully checked: its privileges")
          .doesNotContain("rejected");
    } finally {
      server.stop(0);
    }
  }

  /**
   * The test builds of these cannot change a password, so a front checks it, and passes requests on
   * without it.
   */
  @ParameterizedTest
  @ValueSource(strings = {"ClickHouse", "Elasticsearch"})
  void aPasswordThatEachRequestCarriesRotatesAtTheCostOfNoCall(String engine) throws IOException {
    TestDatabase database = EveryEngine.databases().get(engine);
    String real = "http://" + Urls.target(database.url()).address();
    AtomicReference<String> password = new AtomicReference<>();
    HttpClient upstream = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpServer front =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    front.createContext(
        "/",
        exchange -> {
          byte[] body = exchange.getRequestBody().readAllBytes();
          if (!("Basic "
                  + Base64.getEncoder().encodeToString(("app:" + password.get()).getBytes(UTF_8)))
              .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders().add("X-ClickHouse-Exception-Code", "516");
            answer(
                exchange,
                engine.equals("ClickHouse") ? 403 : 401,
                "Code: 516. DB::Exception: app: Authentication failed. (AUTHENTICATION_FAILED)"
                    .getBytes(UTF_8));
            return;
          }
          HttpRequest.Builder request =
              HttpRequest.newBuilder(URI.create(real + exchange.getRequestURI()))
                  .method(
                      exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
          Stream.of("Content-Type", "X-ClickHouse-Format")
              .filter(exchange.getRequestHeaders()::containsKey)
              .forEach(name -> request.header(name, exchange.getRequestHeaders().getFirst(name)));
          var response =
              upstream.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
          response
              .headers()
              .firstValue("X-ClickHouse-Format")
              .ifPresent(
                  format -> exchange.getResponseHeaders().add("X-ClickHouse-Format", format));
          answer(exchange, response.statusCode(), response.body());
        });
    front.start();
    String url =
        Urls.withAddress(
            Urls.withLogin(database.url(), "app", "unused"),
            "127.0.0.1:" + front.getAddress().getPort());
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("HOME", home.toString(), "DB_URL", url, "DB_PASSWORD_COMMAND", "cat ~/token"))) {
      for (String token : List.of("ZQ-first", "ZQ-second", "ZQ-third")) {
        password.set(token);
        Files.writeString(home.resolve("token"), token);
        assertThat(client.call(database.smallRead()).ok()).contains("Ada");
      }
      password.set("unknown");
      assertThat(client.call(database.smallRead()).error(ErrorKind.CANNOT_CONNECT))
          .contains("rejected");
    } finally {
      front.stop(0);
      EveryEngine.release(database);
    }
  }

  private static HttpServer http(Function<HttpExchange, Map.Entry<Integer, String>> answers)
      throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          Map.Entry<Integer, String> answer = answers.apply(exchange);
          answer(exchange, answer.getKey(), answer.getValue().getBytes(UTF_8));
        });
    server.start();
    return server;
  }

  private static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
