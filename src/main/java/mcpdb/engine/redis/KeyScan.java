package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.Command;

/**
 * The keys that a bounded SCAN of every primary found.
 *
 * @param share how much of the keyspace was looked at, from 0 to 1
 * @param total the keys in the database, whether they match or not
 * @param unreachable the nodes that did not answer
 */
record KeyScan(List<String> keys, double share, long total, List<Endpoint> unreachable) {
  static final int MOST_KEYS = 20_000;
  private static final int COUNT = 1000;
  private static final int MOST_ROUNDS = 1000;
  private static final int MOST_CHARACTERS = 8 << 20;
  private static final long MOST_MILLIS = 3000;

  /**
   * Stops once {@code wanted} keys have matched {@code glob}, which is in the server's syntax, and
   * passed {@code filter}.
   */
  static KeyScan of(Nodes nodes, Lease lease, String glob, Predicate<String> filter, int wanted) {
    List<Node> primaries = nodes.primaries(lease);
    long millis = Math.min(MOST_MILLIS, lease.remainingMillis() / 4) / primaries.size();
    Set<String> keys = new LinkedHashSet<>();
    List<Endpoint> unreachable = new ArrayList<>();
    long total = 0;
    long seen = 0;
    for (Node node : primaries) {
      try {
        long size = Math.max(0, node.send(lease, Command.of("DBSIZE")).number());
        long end = lease.remainingMillis() - millis;
        int most = keys.size() + Math.max(1, wanted / primaries.size());
        long characters = 0;
        long visited = 0;
        String cursor = "0";
        do {
          List<?> page =
              node.send(lease, Command.of("SCAN", cursor, "MATCH", glob, "COUNT", COUNT))
                  .orThrow()
                  .list();
          cursor = Json.text(page.get(0));
          visited += glob.equals("*") ? Json.list(page.get(1)).size() : COUNT;
          for (Object key : Json.list(page.get(1))) {
            characters +=
                filter.test(Json.text(key)) && keys.add(Json.text(key))
                    ? Json.text(key).length()
                    : 0;
          }
        } while (!cursor.equals("0")
            && keys.size() < most
            && visited < (long) COUNT * MOST_ROUNDS / primaries.size()
            && characters < MOST_CHARACTERS / primaries.size()
            && lease.remainingMillis() > end);
        total += cursor.equals("0") ? size : Math.max(size, visited + 1);
        seen += cursor.equals("0") ? size : visited;
      } catch (ToolException e) {
        if (!Nodes.isUnreachable(e) || primaries.size() == 1) {
          throw e;
        }
        unreachable.add(node.endpoint());
      }
    }
    return new KeyScan(
        List.copyOf(keys),
        seen == total ? 1 : (double) Math.max(1, seen) / total,
        total,
        unreachable);
  }

  /** How many keys in the database {@code count} of those found stand for. */
  long estimate(int count) {
    return Math.round(count / share);
  }

  /** What makes the answer partial; empty if nothing does. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (share < 1) {
      notes.add(
          "saw only "
              + Texts.percent(share)
              + " of "
              + total
              + " keys, so counts are estimates and rare keys may be missing; a narrower pattern looks further");
    }
    notes.addAll(unreachableNotes());
    return notes;
  }

  List<String> unreachableNotes() {
    return unreachable.stream()
        .map(node -> "node " + node + " did not answer, so its keys are missing")
        .toList();
  }
}
