package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/** Bounds the reads of values that are named one by one, whose sizes the server tells. */
final class ValueBounds {
  private static final long MOST_STRING_BYTES = 4 << 20;
  private static final int SHORT_STRING_BYTES = 256 << 10;
  private static final int MOST_PATHS = 100;
  private static final int LONGEST_LAYOUT = 16;
  private static final Set<String> LAYOUT = Set.of("INDENT", "NEWLINE", "SPACE", "FORMAT");

  private final Nodes nodes;
  private final Lease lease;
  private final StepReader steps;
  private final Command command;
  private final String key;

  ValueBounds(Nodes nodes, Lease lease, StepReader steps, Command command) {
    this.nodes = nodes;
    this.lease = lease;
    this.steps = steps;
    this.command = command;
    this.key = command.word(1);
  }

  /**
   * The answer to a GET, in one round trip that cannot bring much. Empty if the start of the string
   * does not prove what GET would give.
   */
  Optional<Response> shortString() {
    if (command.size() != 2) {
      return Optional.empty();
    }
    List<Response> answers =
        nodes.read(
            lease,
            List.of(Command.of("GETRANGE", key, 0, SHORT_STRING_BYTES), Command.of("EXISTS", key)));
    Response start = answers.get(0);
    int length = BinaryText.bytes(start.text()).length;
    if (start.failed() || length > SHORT_STRING_BYTES) {
      return Optional.empty();
    }
    return length > 0
        ? Optional.of(start)
        : answers.get(1).number() == 0 ? Optional.of(new Response(null)) : Optional.empty();
  }

  /** How many of these strings fit in one reply. */
  int strings(List<String> keys) {
    List<Response> lengths = nodes.readEach(lease, keys, each -> Command.of("STRLEN", each));
    for (int i = 0; i < keys.size(); i++) {
      requireString(keys.get(i), lengths.get(i).number(), lengths.get(i).number());
    }
    return fitting(lengths, "");
  }

  int fields(List<String> fields) {
    return fitting(
        nodes.readEach(lease, fields, field -> Command.of("HSTRLEN", key, field)),
        "No command reads a part of a field. HSTRLEN gives each field's size.");
  }

  int documents(List<String> keys) {
    String path = command.word(command.size() - 1);
    return fitting(
        nodes.readEach(lease, keys, each -> Command.of("JSON.DEBUG", "MEMORY", each, path)),
        "Give a narrower path; JSON.OBJKEYS lists the members.");
  }

  private int fitting(List<Response> sizes, String adviceForOne) {
    steps.requireRoom(
        sizes.size() > 1 ? "the first value" : "this value", bytes(sizes.get(0)), adviceForOne);
    long total = 0;
    int unknown = 0;
    for (int i = 0; i < sizes.size(); i++) {
      total += bytes(sizes.get(i));
      unknown += isUnknown(sizes.get(i)) ? 1 : 0;
      if (i > 0 && (!steps.fits(total) || (unknown > 1 && unknown > steps.budget().elements()))) {
        return i;
      }
    }
    return sizes.size();
  }

  /** A JSON path has a size for each of its matches. */
  private static long bytes(Response size) {
    return Math.max(0, size.number()) + size.elements().mapToLong(ValueBounds::bytes).sum();
  }

  /** A key of another type gives no value either. */
  private static boolean isUnknown(Response size) {
    return size.failed() && !size.is("WRONGTYPE");
  }

  void substring() {
    long start = command.number(2).orElse(0);
    long stop = command.number(3).orElse(0);
    if ((start < 0) != (stop < 0) || stop - start >= Budget.SMALL) {
      long length = nodes.read(lease, Command.of("STRLEN", key)).orThrow().number();
      long from = start < 0 ? Math.max(0, length + start) : Math.min(start, length);
      long to = stop < 0 ? Math.max(0, length + stop) : Math.min(stop, length - 1);
      requireString(key, to - from + 1, length);
    }
  }

  private void requireString(String name, long bytes, long length) {
    if (bytes > MOST_STRING_BYTES || !steps.fitsAlone(bytes)) {
      throw ReadBounds.huge(
          name, Texts.bytes((double) length), Command.of("GETRANGE", name, 0, 9999));
    }
  }

  /** {@code JSON.GET} answers with one document, so it fits whole or is refused. */
  void document() {
    List<String> paths = new ArrayList<>();
    for (int i = 2; i < command.size(); i++) {
      if (!LAYOUT.contains(command.keyword(i))) {
        paths.add(command.word(i));
      } else if (command.word(++i).length() > LONGEST_LAYOUT) {
        throw ToolException.refused(
            "so long a layout text, on every line, makes the reply too large. Leave it out.");
      }
    }
    if (paths.size() > MOST_PATHS) {
      throw ToolException.refused(
          "JSON.GET takes up to " + MOST_PATHS + " paths here. Ask for fewer at a time.");
    }
    List<Command> questions = new ArrayList<>(List.of(Command.of("MEMORY", "USAGE", key)));
    paths.forEach(path -> questions.add(Command.of("JSON.DEBUG", "MEMORY", key, path)));
    if (paths.isEmpty()) {
      questions.add(Command.of("JSON.DEBUG", "MEMORY", key));
    }
    List<Response> answers = nodes.read(lease, questions);
    List<Response> sizes =
        answers.stream().skip(1).map(size -> size.failed() ? answers.get(0) : size).toList();
    long total = sizes.stream().mapToLong(ValueBounds::bytes).sum();
    if (!steps.fitsAlone(total)) {
      throw ReadBounds.huge(
          key,
          Texts.bytes((double) total),
          Command.of("JSON.OBJKEYS", key) + ", then JSON.GET with a narrower path");
    }
    if (fitting(sizes, "") < sizes.size()) {
      throw ToolException.refused(
          "these paths together could be too large, and are not read "
              + steps.budget().reason()
              + ". Ask for one at a time.");
    }
  }
}
