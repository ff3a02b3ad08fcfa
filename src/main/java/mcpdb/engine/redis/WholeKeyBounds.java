package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.Command;

/**
 * Bounds the commands that work through whole keys before they answer, and so cannot be narrowed.
 */
final class WholeKeyBounds {
  private static final long MOST_ELEMENTS = 100_000;

  private final Nodes nodes;
  private final Lease lease;
  private final StepReader steps;
  private final String name;

  WholeKeyBounds(Nodes nodes, Lease lease, StepReader steps, Command command) {
    this.nodes = nodes;
    this.lease = lease;
    this.steps = steps;
    this.name = command.name();
  }

  /**
   * Returns the most bytes that the result can hold. An intersection is bounded by its smallest
   * input.
   */
  long check(List<String> names) {
    List<Key> inputs = Key.inspect(nodes, lease, names);
    if (name.contains("INTER")) {
      inputs = inputs.stream().min(Comparator.comparingLong(Key::length)).stream().toList();
    }
    long elements = inputs.stream().mapToLong(key -> Math.max(0, key.rows())).sum();
    if (elements > MOST_ELEMENTS) {
      throw refused(
          inputs, "is too large (" + elements + " elements), and would hold up the server");
    }
    if (name.equals("SORT_RO")) {
      refuseConversion(inputs.get(0));
    }
    long bytes = 0;
    // A count is no larger for its elements' size, and a difference holds only those of the first.
    for (Key key :
        inputs.subList(
            0,
            name.endsWith("CARD")
                ? 0
                : name.endsWith("DIFF") ? Math.min(1, inputs.size()) : inputs.size())) {
      bytes += weight(key);
      if (bytes >= Key.UNWEIGHED || !steps.fits(bytes)) {
        String size =
            bytes < Key.UNWEIGHED
                ? "is too large (" + Texts.bytes((double) bytes) + " or more)"
                : "could be too large (weighing it takes the right +memory|usage)";
        throw refused(List.of(key), size + ", and is not read " + steps.budget().reason());
      }
    }
    return bytes;
  }

  /** Where the server will not weigh a key, reading it in steps shows whether it is small. */
  private long weight(Key key) {
    if (key.type().equals(Key.FORBIDDEN)) {
      return 0;
    }
    if (key.weight() < Key.UNWEIGHED || key.first(1) == null) {
      return key.weight();
    }
    if (key.bytes() >= 0) {
      return Key.inspect(nodes, lease, List.of(key.name())).get(0).weight();
    }
    StepReader.Part all =
        steps.read(
            StepReader.Source.of(key),
            2 * MOST_ELEMENTS,
            count -> requireNonNull(key.first(count)));
    return all.narrowed() ? Key.UNWEIGHED : all.response().orThrow().text().length();
  }

  /** To sort a small sorted set, the server rebuilds it in its large form, and leaves it so. */
  private void refuseConversion(Key key) {
    if (key.type().equals("zset")
        && !nodes
            .read(lease, Command.of("OBJECT", "ENCODING", key.name()))
            .text()
            .equals("skiplist")) {
      throw ToolException.refused(
          "SORT_RO would leave this sorted set in an encoding that takes more memory. Use "
              + Command.of("ZRANGE", key.name(), 0, -1)
              + ".");
    }
  }

  private ToolException refused(List<Key> inputs, String why) {
    Command first = Collections.max(inputs, Comparator.comparingLong(Key::length)).first(100);
    return ToolException.refused(
        "the input of "
            + name
            + " "
            + why
            + ". Read it in parts: "
            + (first == null ? "sample_table" : first));
  }
}
