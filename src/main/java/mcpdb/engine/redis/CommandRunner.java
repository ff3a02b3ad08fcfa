package mcpdb.engine.redis;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.Secrets;
import mcpdb.validation.keyvalue.Command;

/** Runs a user's command from layer two on. */
final class CommandRunner {
  private final Nodes nodes;
  private final CommandFlags flags;

  CommandRunner(Nodes nodes) {
    this.nodes = nodes;
    this.flags = new CommandFlags(nodes);
  }

  void warmUp(Lease lease) {
    nodes.isCluster(lease);
    flags.approve(lease, Command.of("PING"));
  }

  void run(Lease lease, Command asked, RowSink sink) {
    boolean cluster = nodes.isCluster(lease);
    flags.approve(lease, asked);
    KeyRules rules = KeyRules.of(nodes, lease);
    new MaskGate(rules, question -> nodes.ask(lease, question)).check(asked);
    if (ScanPage.handles(asked)) {
      new ScanPage(nodes, lease, asked, sink).read();
      return;
    }
    // Only its field's name tells whether a value is masked.
    boolean values = asked.name().equals("HVALS") && asked.size() == 2;
    Command sent = values ? asked.with(0, "HGETALL") : asked;
    ReadBounds.Answer answer =
        new ReadBounds(nodes, lease, sent, sink.maxRows(), command -> send(lease, command)).read();
    ReplyMask mask = new ReplyMask(rules);
    Response shown = mask.apply(sent, answer.response().orThrow());
    if (asked.name().equals("RANDOMKEY") && shown.value() != null && rules.hides(shown.text())) {
      shown = anotherKey(lease);
    }
    if (asked.name().equals("DUMP")
        && lease.masks().guardsNames()
        && shown.value() != null
        && holdsCredential(lease, asked.word(1), mask)) {
      shown = new Response(Secrets.MASK);
    }
    mask.report(sink);
    offer(Replies.items(asked, shown), sink);
    if (!answer.narrowed().isEmpty()) {
      sink.more();
      sink.note(answer.narrowed());
    }
    if (cluster && CommandFlags.isReport(asked)) {
      sink.note("from node " + nodes.home());
    }
  }

  /**
   * For a key that was small enough to dump. The read of the other type fails, and masks nothing.
   */
  private boolean holdsCredential(Lease lease, String key, ReplyMask mask) {
    return Stream.of(Command.of("HGETALL", key), Command.of("XRANGE", key, "-", "+"))
        .anyMatch(
            read -> {
              Response fields = nodes.read(lease, read);
              return !mask.apply(read, fields).equals(fields);
            });
  }

  private Response anotherKey(Lease lease) {
    List<String> keys = KeyScan.of(nodes, lease, "*", key -> true, 1).keys();
    return new Response(
        keys.isEmpty() ? null : keys.get(ThreadLocalRandom.current().nextInt(keys.size())));
  }

  private Response send(Lease lease, Command command) {
    if (command.size() < 2 || CommandFlags.isReport(command)) {
      return command.name().equals("DBSIZE") && nodes.isCluster(lease)
          ? sum(nodes.primaries(lease).stream().map(node -> node.send(lease, command)).toList())
          : nodes.ask(lease, command);
    }
    boolean spans =
        Set.of("MGET", "JSON.MGET", "EXISTS").contains(command.name()) && command.keys().size() > 1;
    return spans && nodes.isCluster(lease) ? keyByKey(lease, command) : nodes.read(lease, command);
  }

  static void offer(Stream<String> items, RowSink sink) {
    boolean unused = items.allMatch(sink::item);
  }

  /** For the reads that a cluster refuses across its nodes, and whose parts simply add up. */
  private Response keyByKey(Lease lease, Command command) {
    List<String> keys = command.keys();
    Command bare = command.without(1, 1 + keys.size());
    List<Response> parts = nodes.readEach(lease, keys, key -> bare.insert(1, key));
    return command.name().equals("EXISTS")
        ? sum(parts)
        : new Response(parts.stream().flatMap(part -> part.orThrow().list().stream()).toList());
  }

  private static Response sum(List<Response> parts) {
    return new Response(parts.stream().mapToLong(part -> part.orThrow().number()).sum());
  }
}
