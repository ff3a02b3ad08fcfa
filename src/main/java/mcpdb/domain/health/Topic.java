package mcpdb.domain.health;

import java.util.Locale;

/** The parts of a diagnosis, in the order in which they are reported. */
public enum Topic {
  LOCKS,
  ACTIVITY,
  SLOW_QUERIES,
  INDEXES,
  STORAGE,
  REPLICATION,
  SETTINGS;

  public static Topic of(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
