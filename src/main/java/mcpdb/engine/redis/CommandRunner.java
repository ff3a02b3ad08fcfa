package mcpdb.engine.redis;

import java.util.List;
import java.util.Optional;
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
    Command command = ReadBounds.apply(nodes, lease, asked, sink.maxRows());
    boolean keyed = command.size() > 1 && !CommandFlags.isReport(command);
    Response response =
        (cluster ? acrossCluster(lease, command) : Optional.<Response>empty())
            .orElseGet(() -> keyed ? nodes.read(lease, command) : nodes.ask(lease, command));
    offer(Replies.items(command, response.orThrow()), sink);
    if (cluster && CommandFlags.isReport(command)) {
      sink.note("from node " + nodes.home());
    }
  }

  static void offer(Stream<String> items, RowSink sink) {
    boolean unused = items.allMatch(sink::item);
  }

  /**
   * The reads that a cluster refuses, or answers for one node alone, and whose parts simply add up.
   */
  private Optional<Response> acrossCluster(Lease lease, Command command) {
    String name = command.name();
    if (name.equals("DBSIZE")) {
      return Optional.of(
          sum(nodes.primaries(lease).stream().map(node -> node.send(lease, command)).toList()));
    }
    int end = name.equals("JSON.MGET") ? command.size() - 1 : command.size();
    if (!Set.of("MGET", "JSON.MGET", "EXISTS").contains(name) || end < 3) {
      return Optional.empty();
    }
    Object[] path = command.words().subList(end, command.size()).toArray();
    List<Response> parts =
        nodes.read(
            lease,
            command.words().subList(1, end).stream()
                .map(key -> Command.of(name, key).append(path))
                .toList());
    return Optional.of(
        name.equals("EXISTS")
            ? sum(parts)
            : new Response(
                parts.stream().flatMap(part -> part.orThrow().list().stream()).toList()));
  }

  private static Response sum(List<Response> parts) {
    return new Response(parts.stream().mapToLong(part -> part.orThrow().number()).sum());
  }
}
