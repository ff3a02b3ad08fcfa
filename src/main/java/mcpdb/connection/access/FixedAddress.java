package mcpdb.connection.access;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;

/** libpq's {@code hostaddr}: the address to dial, while TLS verifies the host's name. */
public record FixedAddress(String label) implements Route {
  @Override
  public Optional<InetSocketAddress> via(Endpoint server) throws IOException {
    return Optional.of(new InetSocketAddress(InetAddress.getByName(label), server.port()));
  }
}
