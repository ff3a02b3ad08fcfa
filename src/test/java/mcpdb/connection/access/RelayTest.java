package mcpdb.connection.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;
import mcpdb.testing.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelayTest {
  private static final Endpoint SERVER = new Endpoint("localhost", 1);
  @TempDir Path folder;
  private ServerSocketChannel server;
  private Route route;

  @BeforeEach
  void greetEveryone() throws IOException {
    server =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(folder.resolve("s")));
    route = new UnixSocket(folder.resolve("s"));
    Threads.run(
        () -> {
          while (server.isOpen()) {
            try (SocketChannel client = server.accept()) {
              client.write(UTF_8.encode("hello"));
            } catch (IOException e) {
              // The test is over.
            }
          }
        });
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  private static String read(InetSocketAddress address) throws IOException {
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void aPortServesOneConnectionUnlessItIsToLast() throws IOException {
    InetSocketAddress once = route.via(SERVER).orElseThrow();
    assertThat(once.getAddress().isLoopbackAddress()).isTrue();
    assertThat(read(once)).isEqualTo("hello");
    await()
        .untilAsserted(
            () -> assertThatThrownBy(() -> read(once)).isInstanceOf(ConnectException.class));
    InetSocketAddress lasting = route.lastingVia(SERVER).orElseThrow();
    assertThat(read(lasting) + read(lasting)).isEqualTo("hellohello");
  }

  @Test
  void anotherUserOfThisMachineGetsNothingAndDoesNotUseThePortUp() throws IOException {
    assumeTrue(
        System.getProperty("user.name").equals("root") && Files.exists(Path.of("/proc/net/tcp")),
        "only root on Linux can act as another user");
    InetSocketAddress address = route.via(SERVER).orElseThrow();
    Run other =
        Run.of(
            new ProcessBuilder(
                "setpriv",
                "--reuid=nobody",
                "--regid=nogroup",
                "--clear-groups",
                "bash",
                "-c",
                "cat </dev/tcp/127.0.0.1/" + address.getPort()),
            "");
    assertThat(other.status() + other.out()).as(other.err()).isEqualTo("0");
    assertThat(read(address)).isEqualTo("hello");
  }
}
