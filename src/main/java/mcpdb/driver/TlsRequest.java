package mcpdb.driver;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Tls;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a URL says about TLS, and resolves it by one policy for every engine. The order of
 * the options makes no difference.
 *
 * <ul>
 *   <li>An {@code sslmode} from {@code require} up turns TLS on and sets the least verification.
 *   <li>Otherwise a switch or the scheme decides, and a contradiction between them is refused.
 *   <li>Without one, an authority or an option about verification turns TLS on.
 *   <li>A named authority is checked, unless an option switches that check off.
 *   <li>A check that one option asks for and another switches off is refused.
 * </ul>
 */
public final class TlsRequest {
  private final NavigableSet<Tls.Mode> modes = new TreeSet<>();
  private final NavigableSet<Tls.Mode> levels = new TreeSet<>();
  private final NavigableSet<Tls.Mode> defaults = new TreeSet<>();
  private final NavigableMap<Tls.Mode, String> ceilings = new TreeMap<>();
  private final NavigableMap<Tls.Mode, String> floors = new TreeMap<>();
  private final NavigableSet<String> on = new TreeSet<>();
  private final NavigableSet<String> off = new TreeSet<>();
  private @Nullable Path authority;
  private @Nullable Path certificate;
  private @Nullable Path key;
  private String passphrase = "";
  private String encryptedScheme = "";
  private Tls.Mode usual = Tls.Mode.DISABLE;
  private boolean negotiable;
  private boolean checksImplyTls = true;

  public void sslmode(Tls.Mode mode) {
    modes.add(mode);
    if (mode == Tls.Mode.DISABLE) {
      off.add("sslmode");
    }
  }

  /** An engine's own switch. */
  public void turn(String option, boolean value) {
    (value ? on : off).add(option);
  }

  /** How much an option wants verified. Of several the most holds; of none, everything. */
  public void verify(Tls.Mode level) {
    levels.add(level);
  }

  /** How much a switch verifies where no {@code sslmode} says. */
  public void verifyByDefault(Tls.Mode level) {
    defaults.add(level);
  }

  /** An option that switches a check off. */
  public void verifyAtMost(String option, Tls.Mode level) {
    ceilings.put(level, option);
  }

  /** An option that names a check as wanted, which no other may then switch off. */
  public void verifyAtLeast(String option, Tls.Mode level) {
    floors.put(level, option);
  }

  /** Null stands for the JVM's own authorities. */
  public void authority(@Nullable Path pem) {
    if (authority != null && !authority.equals(pem)) {
      throw ToolException.invalid("the URL names two files as sslrootcert. Keep one.");
    }
    authority = pem;
  }

  public void certificate(Path pem) {
    certificate = pem;
  }

  public void key(Path pem) {
    key = pem;
  }

  public void passphrase(String text) {
    passphrase = text;
  }

  public String passphrase() {
    return passphrase;
  }

  public boolean hasAuthority() {
    return authority != null;
  }

  public boolean hasCertificate() {
    return certificate != null;
  }

  public boolean hasKey() {
    return key != null;
  }

  /** Whether anything has said if TLS is wanted, or how much it should verify. */
  public boolean hasMode() {
    return !Stream.of(modes, levels, on, off, ceilings.keySet()).allMatch(Set::isEmpty);
  }

  public boolean isSwitchedOff() {
    return !off.isEmpty();
  }

  public void alwaysEncrypted(String scheme) {
    encryptedScheme = scheme;
    on.add(scheme);
  }

  /** The mode of a URL that says nothing, on a protocol that cannot negotiate. */
  public void byDefault(Tls.Mode mode) {
    usual = mode;
  }

  /** The same, on a protocol that can ask the server whether it has TLS. */
  public void negotiable(Tls.Mode mode) {
    usual = mode;
    negotiable = true;
  }

  /** For an engine whose clients choose TLS by port, and ignore checks where it is off. */
  public void byPort(boolean encrypted) {
    usual = encrypted ? Tls.Mode.VERIFY_FULL : Tls.Mode.DISABLE;
    checksImplyTls = false;
    if (encrypted && modes.remove(Tls.Mode.PREFER)) {
      modes.add(Tls.Mode.REQUIRE);
    }
  }

  public Tls resolve() {
    if (!floors.isEmpty() && lowered(floors.lastKey()) != floors.lastKey()) {
      throw ToolException.invalid(
          "the URL asks for a check of the server's certificate with "
              + floors.lastEntry().getValue()
              + ", and switches that check off with "
              + ceilings.firstEntry().getValue()
              + ". Remove one of them.");
    }
    if (key != null && certificate == null) {
      throw ToolException.invalid("sslkey needs its certificate, as sslcert.");
    }
    return new Tls(
        mode(),
        authority,
        certificate == null
            ? null
            : new Tls.Identity(
                certificate, requireNonNullElse(key, certificate), new Secret(passphrase)));
  }

  private Tls.Mode mode() {
    boolean prefers = modes.contains(Tls.Mode.PREFER);
    if (!modes.isEmpty() && modes.last().isRequired()) {
      if (modes.contains(Tls.Mode.DISABLE)) {
        throw contradiction("Keep one sslmode.");
      }
      Tls.Mode wanted = withAuthority(levels.isEmpty() ? modes.last() : levels.last());
      return Collections.max(List.of(modes.last(), lowered(wanted)));
    }
    if (!encryptedScheme.isEmpty() && (prefers || !off.isEmpty())) {
      throw contradiction(
          encryptedScheme
              + " is always encrypted: sslmode takes require, verify-ca or verify-full.");
    }
    if (!on.isEmpty() && !off.isEmpty()) {
      throw contradiction("Remove " + on.first() + " or " + off.first() + ".");
    }
    boolean implied =
        authority != null
            || (certificate != null && !negotiable)
            || (checksImplyTls && !(levels.isEmpty() && ceilings.isEmpty()));
    if (off.isEmpty() && (implied || !on.isEmpty())) {
      return lowered(
          withAuthority(
              Stream.concat(levels.stream(), defaults.stream())
                  .max(Comparator.naturalOrder())
                  .orElse(Tls.Mode.VERIFY_FULL)));
    }
    if (prefers && negotiable) {
      return Tls.Mode.PREFER;
    }
    return off.isEmpty() ? lowered(usual) : Tls.Mode.DISABLE;
  }

  /** As in libpq and the mysql client, naming an authority makes {@code require} check it. */
  private Tls.Mode withAuthority(Tls.Mode level) {
    return level == Tls.Mode.REQUIRE && authority != null ? Tls.Mode.VERIFY_CA : level;
  }

  private Tls.Mode lowered(Tls.Mode level) {
    return ceilings.isEmpty() ? level : Collections.min(List.of(level, ceilings.firstKey()));
  }

  private static ToolException contradiction(String remedy) {
    return ToolException.invalid("the URL asks for TLS, and also turns TLS off. " + remedy);
  }
}
