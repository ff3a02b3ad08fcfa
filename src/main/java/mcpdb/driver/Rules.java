package mcpdb.driver;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.file.Resources;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Counter;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Topic;
import mcpdb.domain.text.Texts;

/**
 * Checks that need only an engine's named figures and settings, read from a file beside its
 * classes.
 *
 * <pre>
 * [settings: durability]
 * warning if fsync = off and max_wal_size &lt; 2*min_wal_size
 *   The finding, with a ${figure} or a ${size|bytes}.
 *   The next step, on any number of lines.
 * count deadlocks from 5 an hour
 * gauge quota open_files of open_files_limit
 * </pre>
 *
 * <p>A heading gives the topic and the subject. The operators are =, !=, &lt;, &gt; and ~ for a
 * regular expression. A rule whose figure is missing says nothing. Names are in lower case, and
 * counts cover the figure {@code uptime}, in seconds.
 */
public final class Rules {
  private static final Pattern HEADING = Pattern.compile("\\[(\\w+): (.+)]");
  private static final Pattern MARK = Pattern.compile("\\$\\{([^}|]+)(\\|bytes)?}");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private record Rule(
      Topic topic, String subject, List<String> words, String text, String nextStep) {
    String figure() {
      return words.get(words.get(0).equals("count") ? 1 : 2);
    }
  }

  private final List<Rule> rules = new ArrayList<>();

  public Rules(Class<?> owner, String file) {
    MatchResult heading = null;
    for (String entry :
        Resources.text(owner, file).replaceAll("(?m)^#.*\n", "").strip().split("\n+(?=\\S)", -1)) {
      Matcher title = HEADING.matcher(entry);
      List<String> lines = entry.lines().map(String::strip).toList();
      if (title.matches()) {
        heading = title;
      } else {
        rules.add(
            new Rule(
                Topic.of(requireNonNull(heading).group(1)),
                heading.group(2),
                List.of(Texts.words(lines.get(0))),
                lines.get(1),
                String.join("\n", lines.subList(2, lines.size()))));
      }
    }
  }

  public List<Topic> topics() {
    return rules.stream().map(Rule::topic).distinct().toList();
  }

  /** Every word that may name a figure, so that no others need be fetched. */
  public List<String> names() {
    return rules.stream()
        .flatMap(
            rule ->
                Stream.concat(
                    rule.words().stream(),
                    MARK.matcher(rule.text()).results().map(mark -> mark.group(1))))
        .map(word -> word.substring(word.indexOf('*') + 1))
        .filter(word -> word.matches("[a-z]\\w+"))
        .distinct()
        .toList();
  }

  /**
   * The leaves of a JSON object as figures, named by their paths, with dots between the levels and
   * underscores for spaces.
   */
  public static Map<String, String> figures(JsonNode object) {
    Map<String, String> figures = new HashMap<>();
    flatten("", object, figures);
    return figures;
  }

  private static void flatten(String path, JsonNode node, Map<String, String> into) {
    if (node.isValueNode()) {
      into.put(path.toLowerCase(Locale.ROOT).replace(' ', '_'), node.asText());
    }
    // A name with a dollar sign is the type of a wrapped value.
    node.forEachEntry(
        (name, member) ->
            flatten(
                name.startsWith("$") ? path : path.isEmpty() ? name : path + "." + name,
                member,
                into));
  }

  List<Checked> apply(Topic topic, Map<String, String> figures) {
    return rules.stream()
        .filter(rule -> rule.topic() == topic && figures.containsKey(rule.figure()))
        .map(rule -> new Checked(topic, rule.subject(), observe(rule, figures)))
        .toList();
  }

  private static Observed<Counter> observe(Rule rule, Map<String, String> figures) {
    List<String> words = rule.words();
    String text = fill(rule.text(), figures);
    String step = fill(rule.nextStep(), figures);
    double value = number(rule.figure(), figures);
    return switch (words.get(0)) {
      case "count" ->
          Observed.of(
              List.of(
                  new Counter(
                      text,
                      value,
                      Period.since(
                          figures.getOrDefault("since", "the start"),
                          figures.containsKey("uptime") ? number("uptime", figures) : -1),
                      words.size() > 2 ? number(words.get(3), figures) : 0,
                      step)));
      case "gauge" ->
          number(words.get(4), figures) > 0
              ? Observed.gauges(
                  List.of(
                      new Gauge(
                          Gauge.Kind.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
                          text,
                          value,
                          number(words.get(4), figures),
                          step)))
              : Observed.none();
      default ->
          IntStream.iterate(2, at -> at < words.size(), at -> at + 4)
                  .allMatch(
                      at -> holds(words.get(at), words.get(at + 1), words.get(at + 2), figures))
              ? Observed.only(
                  new Finding(
                      Finding.Severity.valueOf(words.get(0).toUpperCase(Locale.ROOT)), text, step))
              : Observed.none();
    };
  }

  private static boolean holds(
      String name, String operator, String operand, Map<String, String> figures) {
    String value = figures.get(name);
    return value != null
        && switch (operator) {
          case "=" -> value.equalsIgnoreCase(operand);
          case "!=" -> !value.equalsIgnoreCase(operand);
          case "~" -> value.matches("(?i)" + operand);
          case "<" -> number(name, figures) < number(operand, figures);
          case ">" -> number(name, figures) > number(operand, figures);
          default -> throw new IllegalArgumentException(operator);
        };
  }

  /**
   * A number, a figure, or a product of them. NaN, which fails every comparison, if it has no
   * value.
   */
  private static double number(String operand, Map<String, String> figures) {
    return Stream.of(operand.split("\\*", -1))
        .map(factor -> figures.getOrDefault(factor, factor))
        .mapToDouble(text -> NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN)
        .reduce(1, (a, b) -> a * b);
  }

  private static String fill(String text, Map<String, String> figures) {
    return MARK.matcher(text)
        .replaceAll(
            mark -> {
              double bytes = mark.group(2) == null ? Double.NaN : number(mark.group(1), figures);
              return Matcher.quoteReplacement(
                  Double.isNaN(bytes)
                      ? figures.getOrDefault(mark.group(1), "")
                      : Texts.bytes(bytes));
            });
  }
}
