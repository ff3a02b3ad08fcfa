package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mcpdb.engine.redis.RedisContract.account;
import static mcpdb.engine.redis.RedisContract.inProcess;
import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that know less than today's Redis. */
class OtherServersIT {
  @Test
  void version6CountsAHyperLogLogWithoutChangingItAndBoundsItsReads() {
    try (LocalServer server = new LocalServer("redis6");
        Admin admin = new Admin(server.url());
        McpClient client = inProcess(server.url())) {
      admin.script("PFADD visitors a b c");
      admin.repeat(100, "redis.call('HSET', 'h', i, string.rep('x', 300000))");
      Object before = admin.run("GET", "visitors");
      assertThat(client.call(command("PFCOUNT visitors")).body()).isEqualTo("3");
      assertThat(admin.run("GET", "visitors")).isEqualTo(before);
      assertThat(client.call(command("SCRIPT EXISTS 0")).body()).isEqualTo("0");
      assertThat(client.call(command("HGETALL h")).status()).contains("narrowed", "HSCAN h 0");
      assertThat(client.call(command("HKEYS h")).body().lines()).hasSize(100);
      assertThat(client.call(command("EXPIRETIME h")).error(ErrorKind.QUERY_FAILED))
          .contains("older than this command");
      try (McpClient plain = inProcess(account(server, "plain", "~* +@read"))) {
        assertThat(plain.call(command("PFCOUNT visitors")).body()).isEqualTo("3");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"*0", "$-1", "*1\r\n$-1"})
  void aServerWhoseCommandInfoSaysNothingIsRead(String nothing) throws IOException {
    Map<String, String> replies =
        Map.of(
            "COMMAND",
            nothing,
            "STRLEN",
            ":1",
            "GET",
            "$1\r\nv",
            "HLEN",
            ":1",
            "HSCAN",
            "*2\r\n$1\r\n0\r\n*2\r\n$1\r\nf\r\n$1\r\nv");
    try (ServerSocket mock = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Threads.run(() -> serve(mock, replies));
      try (McpClient client = inProcess("redis://127.0.0.1:" + mock.getLocalPort())) {
        assertThat(client.call(command("GET k")).body()).isEqualTo("\"v\"");
        assertThat(client.call(command("HGETALL h")).body()).isEqualTo("{\"f\":\"v\"}");
        client.call(command("TS.GET k")).error(ErrorKind.REFUSED);
      }
    }
  }

  /** Answers each command by its name, for words that hold no line break. */
  private static void serve(ServerSocket mock, Map<String, String> replies) {
    try (Socket socket = mock.accept()) {
      Threads.run(() -> serve(mock, replies));
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      for (String header = in.readLine(); header != null; header = in.readLine()) {
        List<String> lines = in.lines().limit(2L * Integer.parseInt(header.substring(1))).toList();
        socket
            .getOutputStream()
            .write(
                (replies.getOrDefault(lines.get(1), "-ERR unknown command") + "\r\n")
                    .getBytes(UTF_8));
      }
    } catch (IOException e) {
      // The test is over.
    }
  }
}
