package mcpdb.connection;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.error.ToolException;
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
