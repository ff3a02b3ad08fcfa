package mcpdb.domain;

/**
 * A host name or address (IPv6 without brackets) and a port, which is 0 where the engine finds it
 * by itself.
 */
public record Endpoint(String host, int port) {
  public boolean isLoopback() {
    return host.equals("localhost")
        || host.equals("::1")
        || host.matches("127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}");
  }

  /** As it stands in a URL. */
  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + (port == 0 ? "" : ":" + port);
  }
}
