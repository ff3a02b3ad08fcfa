package mcpdb.connection;

import java.util.Optional;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Route;

/**
 * What the operator adds to a URL.
 *
 * @param password replaces the URL's, unless it is empty
 * @param command replaces both
 */
public record Access(
    String password, Optional<Credential> command, Route route, ClientEnvironment client) {
  @Override
  public String toString() {
    return route.label();
  }
}
