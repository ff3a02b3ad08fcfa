package mcpdb.domain.target;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a connection is encrypted, and the authority (PEM) to trust in place of the JVM's own. */
public record Tls(Mode mode, @Nullable Path rootCertificate, @Nullable Identity identity) {
  /** The client's own certificate and key, which may be one file. */
  public record Identity(Path certificate, Path key, Secret passphrase) {}

  public Tls(Mode mode, @Nullable Path rootCertificate) {
    this(mode, rootCertificate, null);
  }

  /** The values of {@code sslmode}, weakest first. */
  public enum Mode {
    DISABLE,
    /** Encrypted where the engine can negotiate it; plain on engines that cannot. */
    PREFER,
    REQUIRE,
    VERIFY_CA,
    VERIFY_FULL;

    public boolean isRequired() {
      return compareTo(REQUIRE) >= 0;
    }

    public boolean verifiesAuthority() {
      return compareTo(VERIFY_CA) >= 0;
    }
  }
}
