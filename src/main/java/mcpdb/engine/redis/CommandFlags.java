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
import mcpdb.json.Json;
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

  private record Approval(long generation, boolean keyed) {}

  private final Nodes nodes;
  private final Map<String, Approval> approved = new ConcurrentHashMap<>();

  CommandFlags(Nodes nodes) {
    this.nodes = nodes;
  }

  static boolean isReport(Command command) {
    return REPORTS.matcher(command.name()).matches();
  }

  /** Throws unless the command reads. Returns whether it names a key at a fixed position. */
  boolean approve(Lease lease, Command command) {
    String name = command.name();
    Approval known = approved.get(name);
    if (known == null || known.generation() != nodes.generation()) {
      List<?> entry = entry(lease, command);
      List<?> flags = Json.list(entry.get(2));
      if (flags.stream().anyMatch(flag -> FORBIDDEN.contains(Json.text(flag)))
          || !(flags.contains("readonly") || isReport(command))) {
        throw ToolException.refused(
            "the server does not mark " + name + " as read-only (its flags are " + flags + ").");
      }
      known = new Approval(nodes.generation(), Json.figure(entry.get(3)) > 0);
      approved.put(name, known);
    }
    return known.keyed();
  }

  /** The subcommand's own entry where the server has one, as it does from version 7. */
  private List<?> entry(Lease lease, Command command) {
    Response response = nodes.ask(lease, Command.of("COMMAND", "INFO", command.word(0)));
    if (response.is("NOPERM") || response.is("ERR")) {
      throw ToolException.refused(
          "the server will not say whether "
              + command.name()
              + " only reads: "
              + Texts.brief(response.error(), 200)
              + ". An administrator can grant +command|info with ACL SETUSER; sample_table works without it.");
    }
    List<?> entry =
        response.orThrow().list().isEmpty() ? List.of() : Json.list(response.list().get(0));
    if (entry.size() > 9 && !Json.list(entry.get(9)).isEmpty()) {
      entry =
          Json.list(entry.get(9)).stream()
              .<List<?>>map(Json::list)
              .filter(
                  each ->
                      Json.text(each.get(0))
                          .toUpperCase(Locale.ROOT)
                          .endsWith("|" + command.keyword(1)))
              .findFirst()
              .orElse(List.of());
    }
    if (entry.size() < 4) {
      throw ToolException.refused(
          "this server has no command "
              + command.name()
              + ". It may need a module (MODULE LIST) or a later version.");
    }
    return entry;
  }
}
