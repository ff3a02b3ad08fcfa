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
 * Where the server says nothing, {@link KnownFlags} answers for it.
 */
final class CommandFlags {
  private static final Set<String> FORBIDDEN = Set.of("write", "may_replicate", "no_auth");

  /**
   * Version 6 flags these {@code may_replicate}: PFCOUNT for a form that {@link ReadBounds} never
   * sends, and SCRIPT for its other subcommands.
   */
  private static final Set<String> NEVER_REPLICATED = Set.of("PFCOUNT", "SCRIPT EXISTS");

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

  /** Asked about along with any other, which saves the first use of each a round trip. */
  private static final List<String> COMMON =
      List.of(
          Texts.words(
"""
GET MGET STRLEN TYPE EXISTS TTL PTTL SCAN DBSIZE INFO HGET HMGET HGETALL HKEYS HLEN HSCAN LLEN LRANGE LINDEX SCARD
SMEMBERS SISMEMBER SSCAN ZCARD ZRANGE ZREVRANGE ZRANGEBYSCORE ZSCORE ZCOUNT XLEN XRANGE XREVRANGE"""));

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
    if (approved.getOrDefault(command.name(), -1L) == nodes.openedConnections()) {
      return;
    }
    Response response =
        nodes.ask(lease, Command.of("COMMAND", "INFO", command.word(0)).append(COMMON.toArray()));
    if (!response.is("NOPERM") && !response.is("ERR")) {
      response.orThrow();
    }
    for (int i = 0; i < COMMON.size(); i++) {
      try {
        approve(Command.of(COMMON.get(i)), response, 1 + i);
      } catch (ToolException e) {
        // It is refused when it is used.
      }
    }
    approve(command, response, 0);
  }

  private void approve(Command command, Response response, int position) {
    Response entry = entry(response.at(position), command);
    if (entry.value() != null) {
      requireReadOnly(command, entry.at(2).texts());
    } else if (!KnownFlags.isReadOnly(command) && !isReport(command)) {
      throw ToolException.refused(unvouched(command.name(), response));
    }
    approved.put(command.name(), nodes.openedConnections());
  }

  private static void requireReadOnly(Command command, List<String> flags) {
    boolean exempt = NEVER_REPLICATED.contains(command.name());
    if (flags.stream()
            .anyMatch(flag -> FORBIDDEN.contains(flag) && !(exempt && flag.equals("may_replicate")))
        || !(flags.contains("readonly") || isReport(command))) {
      throw ToolException.refused(
          "the server does not mark "
              + command.name()
              + " as read-only (its flags are "
              + flags
              + "). Read the key with another command, or use sample_table.");
    }
  }

  private static String unvouched(String name, Response response) {
    if (!response.list().isEmpty()) {
      return "this server has no command "
          + name
          + ". It may need a module (MODULE LIST) or a later version.";
    }
    return "the server will not say whether "
        + name
        + " only reads, and it is no core read. "
        + (response.is("NOPERM")
            ? "An administrator can grant +command|info with ACL SETUSER"
            : "That takes COMMAND INFO, which this server does not answer")
        + "; sample_table works without it.";
  }

  /**
   * The subcommand's own where the server has one, as it does from version 7. Nil if there is none.
   */
  private static Response entry(Response whole, Command command) {
    String suffix = "|" + command.keyword(1).toLowerCase(Locale.ROOT);
    return whole.at(9).list().isEmpty()
        ? whole
        : whole
            .at(9)
            .elements()
            .filter(each -> each.at(0).text().endsWith(suffix))
            .findFirst()
            .orElse(new Response(null));
  }
}
