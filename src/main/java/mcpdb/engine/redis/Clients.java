package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DriverSettings;

/**
 * Findings about a node's clients. A command is over before anyone can see it run, so there are no
 * running sessions to show.
 */
final class Clients {
  private static final long LARGE_BUFFER = 16 << 20;
  private static final int MOST_LISTED = 5;
  private static final String HELD_UP = "commands held up, as by CLIENT PAUSE or a missing replica";
  private static final Pattern WAITING_BY_DESIGN = Pattern.compile("(?i)b[lrz].*|xread.*|.*\\..*");

  private Clients() {}

  /** Each client counts as an idle session, which tells whose the connections are. */
  static Observed<Session> judge(String list, String where) {
    List<Finding> findings = new ArrayList<>();
    List<Session> sessions = new ArrayList<>();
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
      if (client.number("qbuf") + client.number("multi-mem") >= LARGE_BUFFER) {
        findings.add(
            Finding.warning(
                who
                    + " has sent "
                    + Texts.bytes((double) (client.number("qbuf") + client.number("multi-mem")))
                    + " of commands that have not run yet",
                end));
      }
      sessions.add(
          Session.of(client.text("id"), Session.State.IDLE, (double) client.number("idle"))
              .user(client.text("user"))
              .application(client.text("name"))
              .host(client.text("addr").replaceFirst(":\\d+$", ""))
              .build());
      if (flags.contains("b")) {
        count.accept(
            WAITING_BY_DESIGN.matcher(client.text("cmd")).matches() || client.number("idle") < 2
                ? "waiting"
                : HELD_UP,
            client.text("cmd").toUpperCase(Locale.ROOT) + " from " + origin(client));
      }
      if (flags.contains("x")) {
        count.accept("inside MULTI", origin(client));
      }
    }
    tallies.forEach(
        (title, counts) ->
            findings.add(
                title.equals(HELD_UP)
                    ? Finding.warning(
                        title + where + ": " + commonest(counts),
                        "Check the replicas, or run CLIENT UNPAUSE.")
                    : Finding.info(title + where + ": " + commonest(counts))));
    return new Observed<>(sessions, List.of(), findings);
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
