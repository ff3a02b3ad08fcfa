package mcpdb.connection;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.UserPaths;

/**
 * Where {@code connect} may go. It decides on the URL's text, before any socket or name look-up.
 */
public final class ConnectPolicy {
  private final List<String> allowed;
  private final List<ConnectionTarget> configured;
  private final Path workingFolder;

  /** {@code allowed} holds the entries of {@code DB_CONNECT_ALLOW}. */
  public ConnectPolicy(List<String> allowed, List<Profile> profiles, Path workingFolder) {
    this.allowed = allowed;
    this.configured =
        profiles.stream()
            .map(Profile::target)
            .filter(Objects::nonNull)
            // Behind a bastion, a name may stand for another host than it does here.
            .filter(target -> target.route().isDirect())
            .toList();
    this.workingFolder = workingFolder.toAbsolutePath();
  }

  void check(ConnectionTarget target) {
    if (allowed.stream().anyMatch("none"::equalsIgnoreCase)) {
      throw ToolException.refused(
          "connect is switched off (DB_CONNECT_ALLOW=none). Use a connection from list_connections.");
    }
    if (!target.route().isDirect() || target.tls().identity() != null) {
      throw ToolException.refused(
          "connect never uses a Unix socket, a hostaddr or a client certificate, whatever DB_CONNECT_ALLOW says. The operator can set it up as a profile (DB_URL_<NAME>).");
    }
    if (allowed.contains("*")) {
      return;
    }
    if (target.isFile() && !allowsFile(UserPaths.real(Path.of(target.database())))) {
      throw refusal(target.database(), "its folder");
    }
    for (Endpoint endpoint : target.endpoints()) {
      if (!allowsHost(endpoint)) {
        throw refusal(endpoint.host(), "the host");
      }
    }
  }

  private boolean allowsHost(Endpoint endpoint) {
    return endpoint.isLoopback()
        || configured.stream()
            .flatMap(target -> target.endpoints().stream())
            .anyMatch(known -> known.host().equals(endpoint.host()))
        || allowed.stream().anyMatch(glob -> !isFolder(glob) && hostMatches(glob, endpoint.host()));
  }

  /**
   * A glob over addresses, such as {@code 10.0.*}, must not match the name {@code
   * 10.0.example.com}.
   */
  private static boolean hostMatches(String glob, String host) {
    return new Glob(glob).matches(host) && (!glob.matches("[\\d.*?]+") || host.matches("[\\d.]+"));
  }

  private boolean allowsFile(Path file) {
    Path working = UserPaths.real(workingFolder);
    return (file.startsWith(working)
            && !UserPaths.real(UserPaths.home()).startsWith(working)
            && working.getParent() != null)
        || allowed.stream()
            .anyMatch(
                folder ->
                    isFolder(folder) && file.startsWith(UserPaths.real(UserPaths.resolve(folder))));
  }

  private static boolean isFolder(String entry) {
    return entry.contains("/") || entry.contains("\\") || entry.equals("~") || entry.equals(".");
  }

  private static ToolException refusal(String what, String entry) {
    return ToolException.refused(
        "connect may not reach "
            + what
            + ". The operator can add "
            + entry
            + " to DB_CONNECT_ALLOW, or set it up as a profile (DB_URL_<NAME>).");
  }
}
