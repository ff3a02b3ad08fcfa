package mcpdb.engine.mysql;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mcpdb.engine.sql.Row;

/**
 * Links the waiters in {@code performance_schema.metadata_locks} to their blockers, which the
 * server does not.
 */
final class MetadataLocks {
  /** The pairs of types that exclude each other, each given once. EXCLUSIVE excludes every type. */
  private static final Map<String, Set<String>> CONFLICTS =
      Map.of(
          "SHARED_NO_READ_WRITE",
              Set.of(
                  "SHARED_READ",
                  "SHARED_WRITE",
                  "SHARED_WRITE_LOW_PRIO",
                  "SHARED_UPGRADABLE",
                  "SHARED_READ_ONLY",
                  "SHARED_NO_WRITE",
                  "SHARED_NO_READ_WRITE"),
          "SHARED_NO_WRITE",
              Set.of(
                  "SHARED_WRITE", "SHARED_WRITE_LOW_PRIO", "SHARED_UPGRADABLE", "SHARED_NO_WRITE"),
          "SHARED_READ_ONLY", Set.of("SHARED_WRITE", "SHARED_WRITE_LOW_PRIO"),
          "SHARED_UPGRADABLE", Set.of("SHARED_UPGRADABLE"),
          "SHARED", Set.of("INTENTION_EXCLUSIVE"));

  private final Map<String, List<Row>> bySession;
  private final Map<String, List<Row>> byObject;

  MetadataLocks(List<Row> locks) {
    bySession = locks.stream().collect(Collectors.groupingBy(lock -> lock.text("id")));
    byObject = locks.stream().collect(Collectors.groupingBy(MetadataLocks::object));
  }

  /** {@code stuck} holds every session that waits for a lock on a table or more. */
  Optional<MysqlActivity.Wait> waitOf(String id, Set<String> stuck) {
    List<Row> own = bySession.getOrDefault(id, List.of());
    for (Row wanted : own) {
      if (!wanted.flag("is_granted")) {
        // A read that the holders would let in still queues behind a waiting DDL.
        return wait(
                wanted,
                "a metadata lock on ",
                other -> other.flag("is_granted") && conflict(wanted, other))
            .or(() -> wait(wanted, "a metadata lock on ", other -> conflict(wanted, other)))
            // MariaDB lists an upgraded lock, as of LOCK TABLES, under its first type.
            .or(
                () ->
                    wait(wanted, "a metadata lock on ", other -> other.flag("is_granted"))
                        .filter(wait -> wait.blockers().size() == 1));
      }
    }
    // MyISAM's and Aria's own table locks are not listed, but their holders have the table open.
    return own.stream()
        .filter(held -> held.text("object_type").equals("TABLE"))
        .flatMap(
            held ->
                wait(held, "a table lock on ", other -> !stuck.contains(other.text("id"))).stream())
        .findFirst();
  }

  boolean isEmpty() {
    return bySession.isEmpty();
  }

  boolean holdsTable(String id) {
    return bySession.getOrDefault(id, List.of()).stream()
        .anyMatch(lock -> lock.flag("is_granted") && lock.text("object_type").equals("TABLE"));
  }

  private Optional<MysqlActivity.Wait> wait(Row wanted, String kind, Predicate<Row> blocks) {
    List<String> blockers =
        byObject.getOrDefault(object(wanted), List.of()).stream()
            .filter(other -> !other.text("id").equals(wanted.text("id")) && blocks.test(other))
            .map(other -> other.text("id"))
            .distinct()
            .toList();
    return blockers.isEmpty()
        ? Optional.empty()
        : Optional.of(new MysqlActivity.Wait(blockers, kind + object(wanted)));
  }

  private static boolean conflict(Row first, Row second) {
    String a = first.text("lock_type");
    String b = second.text("lock_type");
    return excludes(a, b) || excludes(b, a);
  }

  /**
   * MariaDB's server-wide lock has types of its own, of which those of FLUSH TABLES WITH READ LOCK
   * and BACKUP STAGE stop the others.
   */
  private static boolean excludes(String a, String b) {
    return a.equals("EXCLUSIVE")
        || CONFLICTS.getOrDefault(a, Set.of()).contains(b)
        || (a.matches("BACKUP_(FTWRL|WAIT|FLUSH).*") && !b.startsWith("BACKUP_FTWRL"));
  }

  private static String object(Row lock) {
    return (lock.text("object_type").toLowerCase(Locale.ROOT) + " " + lock.text("name")).strip();
  }
}
