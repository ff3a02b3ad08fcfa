package mcpdb.domain.target;

import java.util.regex.Pattern;

/**
 * A host name or address (IPv6 without brackets) and a port, which is 0 where the engine finds it
 * by itself.
 */
public record Endpoint(String host, int port) {
  private static final Pattern LOOPBACK =
      Pattern.compile("127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}");

  public boolean isLoopback() {
    return host.equals("localhost") || host.equals("::1") || LOOPBACK.matcher(host).matches();
  }

  /** The names of this machine count as one. Other names for the same host are not looked up. */
  public boolean isSameServer(Endpoint other) {
    return port == other.port && (host.equals(other.host) || (isLoopback() && other.isLoopback()));
  }

  /** As it stands in a URL. */
  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + (port == 0 ? "" : ":" + port);
  }
}
