package mcpdb.driver;

import static java.util.Objects.requireNonNullElse;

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

  /** What an engine's own switch for TLS says, where the URL has one. */
  public @Nullable Boolean tlsSwitch;

  private Tls.@Nullable Mode verification;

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

  /** How much an engine's own option wants verified if TLS is on. Of several, the least holds. */
  public void verifyAtMost(Tls.Mode mode) {
    if (verification == null || mode.compareTo(verification) < 0) {
      verification = mode;
    }
  }

  /** Null where no such option was given. */
  public Tls.@Nullable Mode verification() {
    return verification;
  }

  /**
   * Decides the mode for a protocol that cannot negotiate TLS, whatever the order of the options.
   * An {@code sslmode} holds as given, except that {@code prefer} stands for what the rest of the
   * URL says.
   *
   * @param schemeDemands whether the scheme is always encrypted
   * @param usual whether TLS is on where no option switches it
   */
  public Tls.Mode settleTls(boolean schemeDemands, boolean usual) {
    if (tlsMode != null && tlsMode.isRequired()) {
      return tlsMode;
    }
    if (schemeDemands
        ? tlsMode != null || Boolean.FALSE.equals(tlsSwitch)
        : tlsMode == Tls.Mode.DISABLE && Boolean.TRUE.equals(tlsSwitch)) {
      throw ToolException.invalid(
          "the URL asks for TLS, and also turns TLS off. "
              + (schemeDemands
                  ? scheme
                      + " is always encrypted: sslmode takes require, verify-ca or verify-full."
                  : "Remove one of the two options."));
    }
    boolean on =
        tlsMode != Tls.Mode.DISABLE
            && requireNonNullElse(tlsSwitch, schemeDemands || usual || rootCertificate != null);
    tlsMode = on ? requireNonNullElse(verification, Tls.Mode.VERIFY_FULL) : Tls.Mode.DISABLE;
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
