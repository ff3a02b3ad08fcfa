package mcpdb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** A throwaway server on loopback, run by {@code src/test/engines/engine}. */
public final class LocalServer implements AutoCloseable {
  private static final int MISSING_PROGRAM = 3;
  private static final int PORT_PAIRS = 1350;

  /** Ports are given in turn, because one that was given may not have been bound yet. */
  private static final AtomicInteger PORTS_GIVEN =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(PORT_PAIRS));

  private final String name;
  private final int port;
  private final List<String> arguments;
  private final String url;

  public LocalServer(String name, String... arguments) {
    this(name, freePort(), arguments);
  }

  public LocalServer(String name, int port, String... arguments) {
    this.name = name;
    this.port = port;
    this.arguments = List.of(arguments);
    this.url = engine("start");
  }

  public String url() {
    return url;
  }

  public int port() {
    return port;
  }

  /** Stops the server and starts it again on its data, with any further arguments. */
  public void restart(String... more) {
    engine("restart", more);
  }

  @Override
  public void close() {
    engine("stop");
  }

  /**
   * Below the range of outgoing connections, with the next port and the one 10,000 up free too, as
   * search engines and Redis clusters need.
   */
  public static int freePort() {
    while (true) {
      int port = 20_000 + 2 * (PORTS_GIVEN.getAndIncrement() % PORT_PAIRS);
      if (isFree(port) && isFree(port + 1) && isFree(port + 10_000)) {
        return port;
      }
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  private String engine(String action, String... more) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "bash",
                Path.of("src/test/engines/engine").toAbsolutePath().toString(),
                action,
                name,
                String.valueOf(port)));
    command.addAll(arguments);
    command.addAll(List.of(more));
    if (File.separatorChar != '/') {
      throw Unavailable.because(name + " can be installed only on Linux");
    }
    Run run = Run.of(new ProcessBuilder(command), "");
    if (run.status() == MISSING_PROGRAM) {
      throw Unavailable.because(run.err().strip());
    }
    assertThat(run.status()).as("engine %s %s: %s", action, name, run.err()).isZero();
    return run.out().strip();
  }
}
