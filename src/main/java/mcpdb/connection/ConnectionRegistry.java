package mcpdb.connection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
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
    return nameOf(switchedTo);
  }

  private String nameOf(@Nullable Destination current) {
    return (current == null ? initial : current.profile()).name();
  }

  /**
   * A snapshot of where a connection leads: the active one if the name is empty, with its current
   * database.
   */
  public Destination resolve(String name) {
    Destination current = switchedTo;
    if (name.isEmpty() || key(name).equals(key(nameOf(current)))) {
      return current == null ? initial.destination() : current;
    }
    if (name.contains("://")) {
      throw ToolException.invalid(
          "connection takes a name from list_connections. To add a URL, call connect.");
    }
    // Settings that did not load may well have held the name.
    return find(name)
        .or(() -> Optional.of(initial).filter(profile -> profile.origin().equals(Profile.SETTINGS)))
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
      Masks rules = other.limits().masks();
      if (runtime) {
        masks = masks.and(rules);
      } else if (rules.hasRules()) {
        for (ConnectionTarget theirs : other.guarded()) {
          if (target.isFile() ? isSameFile(theirs, target) : theirs.sharesServerWith(target)) {
            masks =
                masks.and(
                    mayBeSameDatabase(theirs, target) ? rules : rules.onlyIn(theirs.database()));
          }
        }
      }
    }
    return masks;
  }

  /** By any path or link. */
  private static boolean isSameFile(ConnectionTarget one, ConnectionTarget other) {
    try {
      return one.isFile()
          && (one.sharesServerWith(other)
              || Files.isSameFile(Path.of(one.database()), Path.of(other.database())));
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  private static boolean mayBeSameDatabase(ConnectionTarget one, ConnectionTarget other) {
    return one.isFile()
        || one.database().isEmpty()
        || other.database().isEmpty()
        || plain(one.database()).equals(plain(other.database()));
  }

  /** SQL Server ignores a name's trailing spaces, and Redis takes a number. */
  private static String plain(String database) {
    return key(database.strip().replaceFirst("^0+(?=\\d+$)", ""));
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
