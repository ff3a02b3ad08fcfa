package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DriverSettings;
import mcpdb.validation.keyvalue.Command;

/**
 * Findings about a node's clients. A command is over before anyone can see it run, so there are no
 * running sessions to show.
 */
final class Clients {
  private static final long LARGE_BUFFER = 16 << 20;
  private static final int MOST_LISTED = 5;

  private Clients() {}

  static Observed<Session> read(Lease lease, Node node, String where) {
    List<Response> responses =
        node.send(lease, List.of(Command.of("INFO"), Command.of("CLIENT", "LIST")));
    return responses
        .get(0)
        .observe("connections", "+info", info -> connections(info.info(), where))
        .and(
            responses.get(1).observe("clients", "+client|list", list -> judge(list.text(), where)));
  }

  private static Observed<Session> connections(Info info, String where) {
    Gauge gauge =
        new Gauge(
            Gauge.Kind.CONNECTIONS,
            "connections" + where,
            (double) info.number("connected_clients"),
            (double) info.number("maxclients"),
            "Find the client that leaks connections, or raise maxclients.");
    List<Finding> findings = new ArrayList<>();

    findings.add(
        Finding.info(
            info.number("instantaneous_ops_per_sec")
                + " commands a second"
                + where
                + ", up for "
                + info.uptime()));
    long rejected = info.number("rejected_connections");
    if (rejected > 0) {
      findings.add(
          Finding.warning(
              Texts.count(rejected, "connection") + " rejected" + where + " since the start",
              "Pool the clients' connections, or raise maxclients."));
    }
    return new Observed<>(List.of(), List.of(gauge), findings);
  }

  /** Only the tallies are kept, since there can be tens of thousands of clients. */
  private static Observed<Session> judge(String list, String where) {
    List<Finding> findings = new ArrayList<>();
    Map<String, Map<String, Long>> tallies = new LinkedHashMap<>();
    BiConsumer<String, String> count =
        (title, label) ->
            tallies.computeIfAbsent(title, unused -> new TreeMap<>()).merge(label, 1L, Long::sum);
    for (String line : list.lines().toList()) {
      Info client = Info.of(Stream.of(line.split(" ", -1)), "=");
      if (client.text("name").equals(DriverSettings.CLIENT_NAME)) {
        continue;
      }
      String flags = client.text("flags");
      String who = "client " + client.text("id") + " (" + origin(client) + ")" + where;
      String end = "To end it:\nCLIENT KILL ID " + client.text("id");
      if (flags.contains("O")) {
        findings.add(Finding.warning(who + " runs MONITOR, which slows every command", end));
      } else if (client.number("omem") >= LARGE_BUFFER && !flags.contains("S")) {
        String unread = Texts.bytes((double) client.number("omem"));
        findings.add(
            Finding.warning(
                who + " has " + unread + " of unread replies, after " + client.text("cmd"), end));
      }
      count.accept("clients", origin(client));
      if (flags.contains("b")) {
        count.accept(
            "waiting", client.text("cmd").toUpperCase(Locale.ROOT) + " from " + origin(client));
      }
      if (flags.contains("x")) {
        count.accept("inside MULTI", origin(client));
      }
    }
    tallies.forEach(
        (title, counts) -> findings.add(Finding.info(title + where + ": " + commonest(counts))));
    return new Observed<>(List.of(), List.of(), findings);
  }

  private static String origin(Info client) {
    return (Passwords.mask(client.text("name"))
            + " "
            + (client.text("user").isEmpty() ? "" : client.text("user") + "@")
            + client.text("addr").replaceFirst(":\\d+$", ""))
        .strip();
  }

  private static String commonest(Map<String, Long> counts) {
    return Texts.some(
        counts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(entry -> entry.getValue() + " × " + entry.getKey())
            .toList(),
        MOST_LISTED);
  }
}
