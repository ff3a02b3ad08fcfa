package mcpdb.domain.target;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a connection is encrypted, and the authority (PEM) to trust in place of the JVM's own. */
public record Tls(Mode mode, @Nullable Path rootCertificate) {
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
