package mcpdb.testing;

import com.github.dockerjava.api.model.PortBinding;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/**
 * Finds the server that an engine's tests share: from {@code TEST_<NAME>_URL}, else in Docker, else
 * installed and started here. {@code TEST_<NAME>_VERSION} chooses the last way, and its version.
 */
public final class Servers {
  private static final Map<String, String> URLS = new HashMap<>();

  private Servers() {}

  /**
   * The URL of an administrator. The server stops with the JVM.
   *
   * @param container a container that exposes one port
   * @param containerUrl its URL, with {@code %s} for host and port
   */
  public static synchronized String url(
      String name, Supplier<GenericContainer<?>> container, String containerUrl) {
    return URLS.computeIfAbsent(
        name,
        key ->
            provided(name, container, containerUrl)
                .orElseGet(
                    () -> {
                      LocalServer server = new LocalServer(name);
                      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
                      return server.url();
                    }));
  }

  /** The first two ways alone. */
  public static Optional<String> provided(
      String name, Supplier<GenericContainer<?>> container, String containerUrl) {
    String prefix = "TEST_" + name.toUpperCase(Locale.ROOT);
    String given = System.getenv(prefix + "_URL");
    boolean ownVersion = System.getenv(prefix + "_VERSION") != null;
    if (given != null || ownVersion || !DockerClientFactory.instance().isDockerAvailable()) {
      return Optional.ofNullable(given);
    }
    GenericContainer<?> started = container.get();
    started.withCreateContainerCmdModifier(
        command ->
            command
                .getHostConfig()
                .withPortBindings(
                    PortBinding.parse("127.0.0.1::" + started.getExposedPorts().get(0))));
    started.start();
    return Optional.of(
        containerUrl.replace("%s", started.getHost() + ":" + started.getFirstMappedPort()));
  }
}
