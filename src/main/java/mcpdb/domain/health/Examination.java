package mcpdb.domain.health;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What to ask an engine about its health.
 *
 * @param seconds 0 for the heaviest statements with their texts. Otherwise this is one end of a
 *     window of that length: an engine that sums statements up gives all of them, without texts,
 *     and one that logs them gives those of the window.
 * @param ids if not empty, only the statements with these ids are wanted, in their fullest form
 */
public record Examination(Set<Topic> topics, int seconds, List<String> ids) {
  private static final Pattern ID = Pattern.compile("-?\\w{1,80}");

  public Examination(Set<Topic> topics, int seconds) {
    this(
        seconds > 0 && topics.contains(Topic.SLOW_QUERIES) ? withActivity(topics) : topics,
        seconds,
        List.of());
  }

  /** A statement that never ends well shows in a window only by its session. */
  private static Set<Topic> withActivity(Set<Topic> topics) {
    return Stream.concat(topics.stream(), Stream.of(Topic.ACTIVITY)).collect(Collectors.toSet());
  }

  /**
   * Ids go into the engines' statements, so a text that cannot be one is replaced by one that
   * matches nothing.
   */
  public static Examination ofStatements(List<String> ids) {
    return new Examination(
        Set.of(Topic.SLOW_QUERIES),
        0,
        ids.stream().map(id -> ID.matcher(id).matches() ? id : "none").toList());
  }
}
