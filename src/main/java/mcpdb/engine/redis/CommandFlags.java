package mcpdb.engine.redis;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.Command;

/**
 * Layer two: a command runs only if the server itself, in {@code COMMAND INFO}, says that it reads.
 * No answer is a refusal.
 */
final class CommandFlags {
  private static final Set<String> FORBIDDEN = Set.of("write", "may_replicate", "no_auth");

  /**
   * The server has no flag for a command that reports on the server: CONFIG GET has those of CONFIG
   * SET. So these are named here too, apart from layer one's list on purpose, and still must carry
   * no forbidden flag.
   */
  private static final Pattern REPORTS =
      Pattern.compile(
          "PING|ECHO|TIME|INFO|ROLE|LASTSAVE|(COMMAND|PUBSUB) .*|(CONFIG|SLOWLOG|COMMANDLOG|HOTKEYS) (GET|LEN)"
              + "|MEMORY (STATS|DOCTOR)|LATENCY (LATEST|HISTORY|HISTOGRAM|DOCTOR|GRAPH)|CLIENT (LIST|INFO|ID|GETNAME)"
              + "|ACL (WHOAMI|CAT|USERS)|(FUNCTION|MODULE) (LIST|STATS)|SCRIPT EXISTS"
              + "|CLUSTER (INFO|NODES|SLOTS|SHARDS|LINKS|MYID|MYSHARDID|REPLICAS|KEYSLOT|(COUNT|GET)KEYSINSLOT|SLOT-STATS)");

  private final Nodes nodes;

  /** The {@link Nodes#openedConnections} at which each command was approved. */
  private final Map<String, Long> approved = new ConcurrentHashMap<>();

  CommandFlags(Nodes nodes) {
    this.nodes = nodes;
  }

  static boolean isReport(Command command) {
    return REPORTS.matcher(command.name()).matches();
  }

  /** Throws unless the command reads. */
  void approve(Lease lease, Command command) {
    String name = command.name();
    if (approved.getOrDefault(name, -1L) != nodes.openedConnections()) {
      List<String> flags = flags(lease, command);
      if (flags.stream().anyMatch(FORBIDDEN::contains)
          || !(flags.contains("readonly") || isReport(command))) {
        throw ToolException.refused(
            "the server does not mark " + name + " as read-only (its flags are " + flags + ").");
      }
      approved.put(name, nodes.openedConnections());
    }
  }

  /** The subcommand's own where the server has them, as it does from version 7. */
  private List<String> flags(Lease lease, Command command) {
    Response response = nodes.ask(lease, Command.of("COMMAND", "INFO", command.word(0)));
    if (response.is("NOPERM") || response.is("ERR")) {
      throw ToolException.refused(
          "the server will not say whether "
              + command.name()
              + " only reads: "
              + Texts.brief(response.error(), 200)
              + ". An administrator can grant +command|info with ACL SETUSER; sample_table works without it.");
    }
    Response entry = response.orThrow().at(0);
    if (!entry.at(9).list().isEmpty()) {
      String suffix = "|" + command.keyword(1).toLowerCase(Locale.ROOT);
      entry =
          entry
              .at(9)
              .elements()
              .filter(each -> each.at(0).text().endsWith(suffix))
              .findFirst()
              .orElse(new Response(null));
    }
    if (entry.value() == null) {
      throw ToolException.refused(
          "this server has no command "
              + command.name()
              + ". It may need a module (MODULE LIST) or a later version.");
    }
    return entry.at(2).texts();
  }
}
