package mcpdb.connection;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.CloseNames;
import org.jspecify.annotations.Nullable;

/** The profiles, and which of them is active. */
public final class ConnectionRegistry {
  private final Map<String, Profile> profiles = new LinkedHashMap<>();
  private final Profile initial;
  private volatile @Nullable Destination switchedTo;

  /** {@code initial} is active until the first switch, even if it is broken. */
  public ConnectionRegistry(List<Profile> configured, Profile initial) {
    configured.forEach(profile -> profiles.put(key(profile.name()), profile));
    this.initial = initial;
  }

  public synchronized List<Profile> profiles() {
    return List.copyOf(profiles.values());
  }

  public String activeName() {
    Destination current = switchedTo;
    return (current == null ? initial : current.profile()).name();
  }

  /**
   * A snapshot of where a connection leads: the active one if the name is empty, with its current
   * database.
   */
  public Destination resolve(String name) {
    Destination current = switchedTo;
    if (name.isEmpty()
        || key(name).equals(key((current == null ? initial : current.profile()).name()))) {
      return current == null ? initial.destination() : current;
    }
    if (name.contains("://")) {
      throw ToolException.invalid(
          "connection takes a name from list_connections. To add a URL, call connect.");
    }
    return find(name)
        .orElseThrow(
            () -> {
              List<String> names = profiles().stream().map(Profile::name).toList();
              return ToolException.notFound(
                  "no connection is named " + name + ". " + CloseNames.hintOrAll(name, names));
            })
        .destination();
  }

  /**
   * The rules for a destination: its profile's own, and those of every other profile on its server,
   * for that one's database. A server has many names, so one that {@code connect} reached gets the
   * rules of all profiles.
   */
  Masks masks(Destination destination) {
    ConnectionTarget target = destination.target();
    Masks masks = destination.profile().limits().masks();
    boolean runtime = destination.profile().origin().equals(Profile.RUNTIME);
    for (Profile other : profiles()) {
      ConnectionTarget theirs = other.target();
      Masks rules = other.limits().masks();
      if (rules.hasRules() && (runtime || (theirs != null && theirs.sharesServerWith(target)))) {
        String database =
            runtime || theirs == null || target.isFile() || target.database().isEmpty()
                ? ""
                : theirs.database();
        masks =
            masks.and(
                database.equalsIgnoreCase(target.database()) ? rules : rules.onlyIn(database));
      }
    }
    return masks;
  }

  synchronized Optional<Profile> find(String name) {
    return Optional.ofNullable(profiles.get(key(name)));
  }

  synchronized void activate(Destination destination) {
    profiles.put(key(destination.profile().name()), destination.profile());
    switchedTo = destination;
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
