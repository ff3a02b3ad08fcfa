package mcpdb.connection;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.call.Limits;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import org.jspecify.annotations.Nullable;

/**
 * A named connection.
 *
 * @param origin the setting that defined it, {@link #RUNTIME} or {@link #SAMPLE}
 * @param target null if it failed to load
 * @param problem why it failed to load, or empty
 * @param guarded where its rules hold for other profiles too, even if it failed to load
 * @param notes the file or folder of the team's notes, which may not exist
 */
public record Profile(
    String name,
    String origin,
    String description,
    Limits limits,
    @Nullable ConnectionTarget target,
    String problem,
    List<ConnectionTarget> guarded,
    Optional<Path> notes) {
  public static final String RUNTIME = "connect";
  public static final String SAMPLE = "built in";

  /** The origin of every profile when the settings as a whole did not load. */
  public static final String SETTINGS = "settings";

  public Profile(
      String name,
      String origin,
      String description,
      Limits limits,
      @Nullable ConnectionTarget target,
      String problem) {
    this(
        name,
        origin,
        description,
        within(limits, target),
        target,
        problem,
        Stream.ofNullable(target).toList(),
        Optional.empty());
  }

  /** A URL's own time limit can only shorten the operator's. */
  private static Limits within(Limits limits, @Nullable ConnectionTarget target) {
    int own =
        target == null
            ? 0
            : Integer.parseInt(target.options().getOrDefault(ConnectionTarget.TIME_LIMIT, "0"));
    return own > 0 && own < limits.queryTimeoutMillis()
        ? limits.withQueryTimeout(own, "the URL's " + ConnectionTarget.TIME_LIMIT)
        : limits;
  }

  public Profile withNotes(Optional<Path> path) {
    return new Profile(name, origin, description, limits, target, problem, guarded, path);
  }

  public static Profile broken(String name, String origin, String problem) {
    return new Profile(name, origin, "", Limits.DEFAULT, null, problem);
  }

  /** Its own database. */
  public Destination destination() {
    if (target == null) {
      throw Connecting.cannotConnect(
          "the connection "
              + name
              + " ("
              + origin
              + ") did not load: "
              + problem
              + " Mend the setting and restart the server, or call list_connections for others.");
    }
    return new Destination(this, target);
  }

  /**
   * The same, unusable for this cause unless it has one already. Its rules and {@code guard} still
   * hold for its server.
   */
  public Profile blocked(String cause, Masks guard) {
    return new Profile(
        name,
        origin,
        "",
        limits.with(guard.hasRules() ? limits.masks().and(guard) : limits.masks()),
        null,
        problem.isEmpty() ? cause : problem,
        guarded,
        Optional.empty());
  }

  public Profile withDescription(String text) {
    return new Profile(name, origin, text, limits, target, problem, guarded, notes);
  }
}
