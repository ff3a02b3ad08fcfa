package mcpdb.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Endpoint;
import mcpdb.domain.Secret;
import mcpdb.domain.Tls;
import mcpdb.domain.ToolException;
import org.jspecify.annotations.Nullable;

/** A {@link ConnectionTarget} while its URL is being read. */
public final class TargetDraft {
  public final String scheme;
  public final List<Endpoint> endpoints = new ArrayList<>();
  public final Map<String, String> options = new TreeMap<>();
  public String user = "";
  public String password = "";
  public String database = "";

  /** Null until the URL or the engine decides. */
  public Tls.@Nullable Mode tlsMode;

  public @Nullable Path rootCertificate;

  public TargetDraft(String scheme) {
    this.scheme = scheme;
  }

  public void defaultPort(int port) {
    endpoints.replaceAll(e -> e.port() == 0 ? new Endpoint(e.host(), port) : e);
  }

  /**
   * Sets the mode unless the URL did, and returns the one in force. Naming an authority asks for
   * full verification.
   */
  public Tls.Mode defaultTls(Tls.Mode mode) {
    if (tlsMode == null) {
      tlsMode = rootCertificate == null ? mode : Tls.Mode.VERIFY_FULL;
    }
    return tlsMode;
  }

  public void requireOneEndpoint() {
    if (endpoints.size() > 1) {
      throw ToolException.invalid("a " + scheme + " URL takes one host.");
    }
  }

  public ConnectionTarget build(String engine) {
    Tls tls = new Tls(defaultTls(Tls.Mode.PREFER), rootCertificate);
    return new ConnectionTarget(
        engine,
        scheme,
        List.copyOf(endpoints),
        user,
        new Secret(password),
        database,
        tls,
        Map.copyOf(options));
  }
}
