package mcpdb.domain.target;

import java.util.List;

/**
 * A host name or address (IPv6 without brackets) and a port, which is 0 where the engine finds it
 * by itself.
 */
public record Endpoint(String host, int port) {
  public boolean isLoopback() {
    return isLocalhost() || host.matches("127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}");
  }

  /** Whether it is one of the names that all mean the same address of this machine. */
  public boolean isLocalhost() {
    return List.of("localhost", "127.0.0.1", "::1").contains(host);
  }

  /** As it stands in a URL. */
  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + (port == 0 ? "" : ":" + port);
  }
}
