package mcpdb.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secret;

/** A {@link ConnectionTarget} while its URL is being read. */
public final class TargetDraft {
  public final String scheme;
  public final List<Endpoint> endpoints = new ArrayList<>();
  public final Map<String, String> options = new TreeMap<>();
  public final TlsRequest tls = new TlsRequest();
  public String user = "";
  public String password = "";
  public String database = "";

  public TargetDraft(String scheme) {
    this.scheme = scheme;
  }

  public void defaultPort(int port) {
    endpoints.replaceAll(e -> e.port() == 0 ? new Endpoint(e.host(), port) : e);
  }

  public void requireOneEndpoint() {
    if (endpoints.size() > 1) {
      throw ToolException.invalid("a " + scheme + " URL takes one host.");
    }
  }

  public ConnectionTarget build(String engine) {

    return new ConnectionTarget(
        engine,
        scheme,
        List.copyOf(endpoints),
        Route.DIRECT,
        user,
        new Secret(password),
        database,
        tls.resolve(),
        Map.copyOf(options));
  }
}
