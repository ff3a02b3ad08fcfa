package mcpdb.engine.redis;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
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
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    if (responses.get(0).failed()) {
      findings.add(RedisDiagnostics.denied("connections", responses.get(0), "+info"));
    } else {
      Info info = responses.get(0).info();
      gauges.add(
          new Gauge(
              Gauge.Kind.CONNECTIONS,
              "connections" + where,
              (double) info.number("connected_clients"),
              (double) info.number("maxclients"),
              "Find the client that leaks connections, or raise maxclients."));
      findings.add(
          Finding.info(
              info.number("instantaneous_ops_per_sec")
                  + " commands a second"
                  + where
                  + ", up for "
                  + Texts.duration((double) info.number("uptime_in_seconds"))));
      if (info.number("rejected_connections") > 0) {
        findings.add(
            Finding.warning(
                Texts.count(info.number("rejected_connections"), "connection")
                    + " rejected"
                    + where
                    + " since the start",
                "Pool the clients' connections, or raise maxclients."));
      }
    }
    if (responses.get(1).failed()) {
      findings.add(RedisDiagnostics.denied("clients", responses.get(1), "+client|list"));
    } else {
      findings.addAll(
          judge(
              responses
                  .get(1)
                  .text()
                  .lines()
                  .map(Clients::client)
                  .filter(client -> !client.text("name").equals(DriverSettings.CLIENT_NAME))
                  .toList(),
              where));
    }
    return new Observed<>(List.of(), gauges, findings);
  }

  /** Only what is judged is kept, since there can be tens of thousands. */
  private static Info client(String line) {
    Info client = Info.of(Stream.of(line.split(" ", -1)), '=');
    Map<String, String> kept = new HashMap<>(client.fields());
    kept.keySet().retainAll(Set.of("id", "addr", "name", "user", "flags", "cmd", "omem", "idle"));
    return new Info(Map.copyOf(kept));
  }

  private static List<Finding> judge(List<Info> clients, String where) {
    List<Finding> findings = new ArrayList<>();
    for (Info client : clients) {
      String who = "client " + client.text("id") + " (" + origin(client) + ")" + where;
      String end = "To end it:\nCLIENT KILL ID " + client.text("id");
      if (client.text("flags").contains("O")) {
        findings.add(Finding.warning(who + " runs MONITOR, which slows every command", end));
      } else if (client.number("omem") >= LARGE_BUFFER && !client.text("flags").contains("S")) {
        findings.add(
            Finding.warning(
                who
                    + " has "
                    + Texts.bytes((double) client.number("omem"))
                    + " of unread replies, after "
                    + client.text("cmd"),
                end));
      }
    }
    tally("clients" + where, clients.stream().map(Clients::origin)).ifPresent(findings::add);
    tally(
            "waiting" + where,
            clients.stream()
                .filter(client -> client.text("flags").contains("b"))
                .map(
                    client ->
                        client.text("cmd").toUpperCase(Locale.ROOT) + " from " + origin(client)))
        .ifPresent(findings::add);
    tally(
            "inside MULTI" + where,
            clients.stream()
                .filter(client -> client.text("flags").contains("x"))
                .map(Clients::origin))
        .ifPresent(findings::add);
    return findings;
  }

  private static String origin(Info client) {
    return (client.text("name")
            + " "
            + (client.text("user").isEmpty() ? "" : client.text("user") + "@")
            + client.text("addr").replaceFirst(":\\d+$", ""))
        .strip();
  }

  private static Optional<Finding> tally(String title, Stream<String> labels) {
    Map<String, Long> counts =
        labels.collect(Collectors.groupingBy(label -> label, TreeMap::new, Collectors.counting()));
    return counts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.info(
                title
                    + ": "
                    + counts.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(MOST_LISTED)
                        .map(entry -> entry.getValue() + " × " + entry.getKey())
                        .collect(joining(", "))
                    + (counts.size() > MOST_LISTED
                        ? " and " + (counts.size() - MOST_LISTED) + " more kinds"
                        : "")));
  }
}
