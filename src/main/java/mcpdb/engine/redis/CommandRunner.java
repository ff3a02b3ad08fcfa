package mcpdb.engine.redis;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.RowSink;
import mcpdb.validation.keyvalue.Command;

/** Runs a user's command from layer two on. */
final class CommandRunner {
  private final Nodes nodes;
  private final CommandFlags flags;

  CommandRunner(Nodes nodes) {
    this.nodes = nodes;
    this.flags = new CommandFlags(nodes);
  }

  void run(Lease lease, Command asked, RowSink sink) {
    boolean cluster = nodes.isCluster(lease);
    flags.approve(lease, asked);
    if (ScanPage.handles(asked)) {
      new ScanPage(nodes, lease, asked, sink).read();
      return;
    }
    ReadBounds.Answer answer =
        new ReadBounds(nodes, lease, asked, sink.maxRows(), command -> send(lease, command)).read();
    offer(Replies.items(asked, answer.response().orThrow()), sink);
    if (!answer.narrowed().isEmpty()) {
      sink.more();
      sink.note(answer.narrowed());
    }
    if (cluster && CommandFlags.isReport(asked)) {
      sink.note("from node " + nodes.home());
    }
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
