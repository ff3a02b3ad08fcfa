package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mcpdb.domain.call.Lease;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.Command;

/**
 * The keys that a bounded SCAN of every primary found.
 *
 * @param share how much of the keyspace was looked at, from 0 to 1
 * @param total the keys in the database, whether they match or not
 * @param unreachable a note for each node that did not answer
 */
record KeyScan(List<String> keys, double share, long total, List<String> unreachable) {
  static final int MOST_KEYS = 20_000;
  private static final int COUNT = 1000;

  /** The server answers no other client during one page. */
  private static final int MOST_COUNT = 10_000;

  private static final int MOST_VISITED = 1_000_000;
  private static final int MOST_CHARACTERS = 8 << 20;
  private static final long MOST_MILLIS = 3000;

  /**
   * Stops once {@code wanted} keys have matched {@code glob}, which is in the server's syntax, and
   * passed {@code filter}. Hidden keys are passed over.
   */
  static KeyScan of(Nodes nodes, Lease lease, String glob, Predicate<String> filter, int wanted) {
    List<Node> primaries = nodes.primaries(lease);
    long millis = Math.min(MOST_MILLIS, lease.remainingMillis() / 4) / primaries.size();
    KeyRules rules = KeyRules.of(nodes, lease);
    Set<String> keys = new LinkedHashSet<>();
    AtomicLong total = new AtomicLong();
    AtomicLong seen = new AtomicLong();
    Consumer<Node> scan =
        node -> {
          long end = lease.remainingMillis() - millis;
          int before = keys.size();
          int most = before + Math.max(1, wanted / primaries.size());
          long characters = 0;
          long visited = 0;
          long count = COUNT;
          List<Response> first =
              node.send(lease, List.of(Command.of("DBSIZE"), page("0", glob, count)));
          long size = Math.max(0, first.get(0).number());
          Response page = first.get(1);
          String cursor;
          while (true) {
            cursor = page.orThrow().at(0).text();
            List<String> found = page.at(1).texts();
            visited += glob.equals("*") ? found.size() : count;
            for (String key : found) {
              characters +=
                  !rules.hides(key) && filter.test(key) && keys.add(key) ? key.length() : 0;
            }
            if (cursor.equals("0")
                || keys.size() >= most
                || visited >= MOST_VISITED / primaries.size()
                || characters >= MOST_CHARACTERS / primaries.size()
                || lease.remainingMillis() <= end) {
              break;
            }
            // Each page shows how many more are needed, and how many of them make a small reply.
            long needed = (most - keys.size()) * visited / Math.max(1, keys.size() - before);
            long fitting =
                count * Budget.SMALL / Math.max(1, found.stream().mapToLong(String::length).sum());
            count =
                Math.max(
                    COUNT,
                    Math.min(
                        MOST_COUNT, keys.size() == before ? fitting : Math.min(needed, fitting)));
            page = node.send(lease, page(cursor, glob, count));
          }
          total.addAndGet(cursor.equals("0") ? size : Math.max(size, visited + 1));
          seen.addAndGet(cursor.equals("0") ? size : visited);
        };
    List<String> unreachable =
        Nodes.visit(primaries, scan).stream()
            .map(node -> "node " + node + " did not answer, so its keys are missing")
            .toList();
    double share = seen.get() == total.get() ? 1 : (double) Math.max(1, seen.get()) / total.get();
    return new KeyScan(List.copyOf(keys), share, total.get(), unreachable);
  }

  private static Command page(String cursor, String glob, long count) {
    return Command.of("SCAN", cursor, "MATCH", glob, "COUNT", count);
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
    notes.addAll(unreachable);
    return notes;
  }
}
