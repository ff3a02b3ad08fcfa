package mcpdb.validation.keyvalue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import mcpdb.json.Json;

/** A command's words, each in its {@link BinaryText}. */
public record Command(List<String> words) {
  /** Commands whose second word says what they do. */
  private static final Set<String> CONTAINERS =
      Set.of(
          "ACL",
          "CLIENT",
          "CLUSTER",
          "COMMAND",
          "COMMANDLOG",
          "CONFIG",
          "FUNCTION",
          "HOTKEYS",
          "JSON.DEBUG",
          "LATENCY",
          "MEMORY",
          "MODULE",
          "OBJECT",
          "PUBSUB",
          "SCRIPT",
          "SLOWLOG",
          "XGROUP",
          "XINFO");

  public static Command of(Object... words) {
    return new Command(Arrays.stream(words).map(String::valueOf).toList());
  }

  public int size() {
    return words.size();
  }

  /** Empty past the end. */
  public String word(int position) {
    return position < words.size() ? words.get(position) : "";
  }

  /**
   * A word as the server reads an option: in any letter case, however it is spelt, and up to its
   * first zero byte.
   */
  public String keyword(int position) {
    String text = new String(BinaryText.bytes(word(position)), ISO_8859_1);
    int end = text.indexOf(0);
    return (end < 0 ? text : text.substring(0, end)).toUpperCase(Locale.ROOT);
  }

  /** In upper case, with the subcommand: {@code GET}, {@code CONFIG GET}. */
  public String name() {
    String first = keyword(0);
    return size() > 1 && CONTAINERS.contains(first) ? first + " " + keyword(1) : first;
  }

  /** The keys that a read names. For a command that takes none, its first argument. */
  public List<String> keys() {
    return switch (name()) {
      case "MGET", "EXISTS", "PFCOUNT", "SUNION", "SDIFF", "SINTER" -> slice(1, size());
      case "JSON.MGET" -> slice(1, size() - 2L);
      case "ZUNION", "ZDIFF", "ZINTER", "ZINTERCARD", "SINTERCARD" -> slice(2, number(1).orElse(0));
      case "XREAD" -> {
        int first = find("STREAMS", 1) + 1;
        yield slice(first, first == 0 ? 0 : (size() - first) / 2);
      }
      default -> slice(CONTAINERS.contains(keyword(0)) ? 2 : 1, 1);
    };
  }

  private List<String> slice(int from, long count) {
    return words.stream().skip(from).limit(Math.max(0, count)).toList();
  }

  /** The first position of an option at or after {@code from}, or -1. */
  public int find(String option, int from) {
    return IntStream.range(from, size())
        .filter(i -> keyword(i).equals(option))
        .findFirst()
        .orElse(-1);
  }

  public OptionalLong number(int position) {
    try {
      return OptionalLong.of(Long.parseLong(keyword(position)));
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }

  public Command with(int position, Object word) {
    List<String> changed = new ArrayList<>(words);
    changed.set(position, word.toString());
    return new Command(changed);
  }

  public Command insert(int position, Object... more) {
    List<String> longer = new ArrayList<>(words);
    longer.addAll(position, of(more).words);
    return new Command(longer);
  }

  public Command without(int from, int to) {
    List<String> shorter = new ArrayList<>(words);
    shorter.subList(from, to).clear();
    return new Command(shorter);
  }

  public Command append(Object... more) {
    return insert(size(), more);
  }

  /** For a person to read: words that hold spaces or quotes are quoted. */
  @Override
  public String toString() {
    return words.stream()
        .map(
            word ->
                word.isEmpty() || word.chars().anyMatch(c -> c <= ' ' || c == '"')
                    ? Json.write(word)
                    : word)
        .collect(joining(" "));
  }
}
