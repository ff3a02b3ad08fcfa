package mcpdb.domain.target;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;

/**
 * The way to a host. An {@link Endpoint} stays the server's name, which TLS verifies and the
 * allowlist judges, wherever the route leads.
 */
public interface Route {
  Route DIRECT = server -> Optional.empty();

  /** The address to dial in place of the server's own, if any. It is asked for at each open. */
  Optional<InetSocketAddress> via(Endpoint server) throws IOException;

  /**
   * The same, for a client that dials one address again and again. {@link #via}'s may serve only
   * once.
   */
  default Optional<InetSocketAddress> lastingVia(Endpoint server) throws IOException {
    return via(server);
  }

  /** Why the route, and not the server, failed the last attempt to reach it, in full sentences. */
  default Optional<String> fault(Endpoint server) {
    return Optional.empty();
  }

  /** What the route itself is waiting for, if anything, in full sentences. */
  default Optional<String> delay() {
    return Optional.empty();
  }

  /** What replies call it; empty if it is not worth naming. */
  default String label() {
    return "";
  }

  default boolean isDirect() {
    return equals(DIRECT);
  }
}
