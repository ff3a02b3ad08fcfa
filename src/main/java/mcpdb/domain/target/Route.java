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
}
