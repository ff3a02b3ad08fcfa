package mcpdb.engine.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.health.Topic;

/**
 * One statement of an engine's {@code health/<topic>_checks.sql}, whose rows {@link HealthRows} can
 * read. Each stands under a heading in a comment, such as {@code check lock waits; also activity;
 * if replica, !aurora; needs stats}:
 *
 * <ul>
 *   <li>{@code check} gives the subject, and {@code also} further topics.
 *   <li>{@code if} names columns of {@code health/facts.sql} that must be true, or false after a
 *       {@code !}. In the statement, {@code ${name}} stands for such a column.
 *   <li>{@code needs} names the right to advise if the statement is denied.
 * </ul>
 */
public record Check(
    String subject, List<Topic> topics, List<String> conditions, String right, String sql) {
  private static final Pattern HEADING = Pattern.compile("(?m)^/\\* (check .*) \\*/$");

  static List<Check> of(SqlResources resources) {
    List<Check> checks = new ArrayList<>();
    for (Topic topic : Topic.values()) {
      String file = resources.find("health/" + topic.label() + "_checks").orElse("");
      Iterator<String> statements = Stream.of(HEADING.split(file, -1)).skip(1).iterator();
      HEADING
          .matcher(file)
          .results()
          .forEach(
              heading -> checks.add(parse(topic, heading.group(1), statements.next().strip())));
    }
    return checks;
  }

  private static Check parse(Topic topic, String heading, String sql) {
    Map<String, String> parts =
        Stream.of(heading.split("; ", -1))
            .map(part -> part.split(" ", 2))
            .collect(Collectors.toMap(part -> part[0], part -> part[1]));
    Function<String, List<String>> list =
        key ->
            Optional.ofNullable(parts.get(key))
                .map(items -> List.of(items.split(", ", -1)))
                .orElse(List.of());
    return new Check(
        requireNonNull(parts.get("check")),
        Stream.concat(Stream.of(topic), list.apply("also").stream().map(Topic::of)).toList(),
        list.apply("if"),
        parts.getOrDefault("needs", ""),
        sql);
  }

  boolean applies(Row facts) {
    return conditions.stream()
        .allMatch(condition -> condition.startsWith("!") != facts.flag(condition.replace("!", "")));
  }
}
