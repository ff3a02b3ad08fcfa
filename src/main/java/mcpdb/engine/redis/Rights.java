package mcpdb.engine.redis;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.Command;

/**
 * What a login may do beyond reading, as the server's {@code ACL DRYRUN} says without running
 * anything.
 */
final class Rights {
  static final String READER_RULES =
      "~* -@all +@read -keys +select +ping +asking +info +command|info +client|setname +client|no-touch +client|list +slowlog|get +cluster|slots +cluster|info +acl|whoami +acl|dryrun +role +memory|stats +memory|doctor +latency|latest +latency|history +latency|doctor +slowlog|len";

  private static final String ADMINISTER = "manage users";
  private static final List<Map.Entry<String, Command>> TRIALS =
      List.of(
          Map.entry("write keys", Command.of("SET", "k", "v")),
          Map.entry("write keys", Command.of("HSET", "k", "f", "v")),
          Map.entry("write keys", Command.of("LPUSH", "k", "v")),
          Map.entry("write keys", Command.of("SADD", "k", "v")),
          Map.entry("write keys", Command.of("ZADD", "k", 1, "v")),
          Map.entry("write keys", Command.of("XADD", "k", "*", "f", "v")),
          Map.entry("delete keys", Command.of("DEL", "k")),
          Map.entry("empty databases", Command.of("FLUSHDB")),
          Map.entry("run scripts", Command.of("EVAL", "return 1", 0)),
          Map.entry("change settings", Command.of("CONFIG", "SET", "maxmemory", 0)),
          Map.entry("stop the server", Command.of("SHUTDOWN")),
          Map.entry(ADMINISTER, Command.of("ACL", "SETUSER", "u")));

  /** These show passwords or their hashes. */
  private static final List<String> SECRET_READS =
      List.of("ACL LIST", "ACL GETUSER default", "CONFIG GET requirepass");

  private Rights() {}

  static Account read(Nodes nodes, Lease lease, ConnectionTarget target) {
    String user = target.user().isEmpty() ? "default" : target.user();
    String version = Json.text(nodes.ask(lease, Command.of("HELLO", 2)).pairs().get("version"));
    Iterator<Response> verdicts =
        nodes
            .askHome(
                lease,
                Stream.concat(
                        SECRET_READS.stream().map(read -> new Command(List.of(Texts.words(read)))),
                        TRIALS.stream().map(Map.Entry::getValue))
                    .map(trial -> trial.insert(0, "ACL", "DRYRUN", user))
                    .toList())
            .iterator();
    List<String> stores =
        SECRET_READS.stream().filter(read -> verdicts.next().text().equals("OK")).toList();
    Set<String> rights = new LinkedHashSet<>();
    String unchecked = "";
    for (Map.Entry<String, Command> trial : TRIALS) {
      Response verdict = verdicts.next();
      if (verdict.is("NOPERM") || verdict.is("ERR unknown") || verdict.is("ERR Unknown")) {
        unchecked = "its rights, which takes version 7 and +acl|dryrun";
        break;
      }
      // Being denied the one key that was tried leaves the command allowed on others.
      if (verdict.text().equals("OK") || verdict.text().endsWith(" key")) {
        rights.add(trial.getKey());
      }
    }
    return new Account(
            user,
            target.tls().mode().isRequired() ? "TLS" : "",
            rights.contains(ADMINISTER),
            List.copyOf(rights),
            unchecked,
            "ACL SETUSER mcp_reader on ><choose one> " + readerRules(version))
        .reading(stores);
  }

  /** Version 7.0 rejects a rule for a subcommand that it does not know. */
  static String readerRules(String version) {
    return version.startsWith("7.0.")
        ? READER_RULES.replace(" +client|no-touch", "")
        : READER_RULES;
  }
}
