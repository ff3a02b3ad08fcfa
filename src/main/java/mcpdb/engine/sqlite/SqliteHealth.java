package mcpdb.engine.sqlite;

import java.io.File;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Topic;
import mcpdb.domain.text.Texts;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.engine.sql.CheckBatch;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;

/** The health of a SQLite file. It has no server, so most topics do not exist. */
record SqliteHealth(SqlReader reader) implements SqlHealth {
  private static final long LARGE_LOG = 32 << 20;
  private static final int LONG_WRITE_SECONDS = 10;

  @Override
  public Optional<Rules> rules() {
    return Optional.empty();
  }

  @Override
  public String remedy(String right, String failure) {
    return failure.contains("SQLITE_CORRUPT")
        ? "The file is corrupt. Restore a backup, or copy it and run .recover in the sqlite3 shell."
        : "";
  }

  @Override
  public List<Checked> examine(Lease lease, Examination wanted) {
    try {
      return SqlHealth.super.examine(lease, wanted);
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.TIMED_OUT || lease.isStopped()) {
        throw e;
      }
      Finding locked =
          Finding.critical(
              "another process holds the file's write lock, which blocks reads",
              "Find it with lsof or fuser. With journal_mode=WAL, writers do not block readers.");
      return wanted.topics().stream()
          .map(
              topic ->
                  topic == Topic.LOCKS
                      ? new Checked(topic, "the write lock", Observed.only(locked))
                      : new Checked(
                          topic,
                          "",
                          Observed.only(
                              Finding.unchecked(topic.label() + ": the file is locked", ""))))
          .toList();
    }
  }

  @Override
  public void addOwn(HealthChecks checks, Row facts, Deferred<CheckBatch> batch) {
    // Only the files' attributes are read: closing a second handle would drop SQLite's locks.
    File file = new File(facts.text("file"));
    checks.add(Topic.LOCKS, "the write lock", batch, read -> writer(new File(file + "-journal")));
    checks.add(Topic.STORAGE, "free pages", batch, read -> pages(facts));
    if (file.isFile()) {
      checks.add(Topic.STORAGE, "the write-ahead log and the disk", batch, read -> files(file));
    }
    checks.absent(Topic.ACTIVITY, "SQLite has no server, and so no sessions to list");
    checks.absent(Topic.SLOW_QUERIES, "SQLite keeps no record of statements; use explain_query");
    checks.absent(Topic.INDEXES, "SQLite does not count the use of indexes");
    checks.absent(Topic.REPLICATION, "SQLite does not replicate");
  }

  private static Observed<?> writer(File journal) {
    double seconds = (double) (System.currentTimeMillis() - journal.lastModified()) / 1000;
    String text =
        "a rollback journal exists, last written "
            + Texts.duration(Math.max(0, seconds))
            + " ago: unless journal_mode is PERSIST, a transaction holds the write lock, and other writers fail as busy";
    return Observed.only(
        journal.length() == 0
            ? Finding.absent(
                "SQLite has no list of locks; nothing blocks reads right now, and a writer in WAL mode does not show")
            : new Finding(
                seconds >= LONG_WRITE_SECONDS ? Finding.Severity.WARNING : Finding.Severity.NOTICE,
                text,
                "Find its process with lsof or fuser."));
  }

  private static Observed<?> pages(Row facts) {
    double bytes = facts.figure("bytes");
    double free = facts.figure("free_bytes");
    String text =
        "the file holds "
            + Texts.bytes(bytes)
            + ", of which "
            + Texts.bytes(free)
            + " are free pages";
    Observed<Void> whole =
        Observed.only(
            free > bytes / 4 && free > 10 << 20
                ? Finding.warning(text, "VACUUM;")
                : Finding.info(text));
    return facts.flag("small")
        ? whole
        : whole.and(
            Observed.only(
                Finding.info(
                    "the file is too large to be read whole here; run PRAGMA quick_check and foreign_key_check"
                        + (facts.flag("sizeable") ? "" : ", and query dbstat for sizes"))));
  }

  private static Observed<?> files(File file) {
    long log = new File(file + "-wal").length();
    double total = (double) file.getTotalSpace();
    return new Observed<>(
        List.of(),
        List.of(
            new Gauge(
                Gauge.Kind.DISK,
                "disk",
                total - (double) file.getUsableSpace(),
                total,
                "Writes fail when it is full. Free space there.")),
        log < LARGE_LOG
            ? List.of()
            : List.of(
                Finding.warning(
                    "the write-ahead log (WAL) has grown to "
                        + Texts.bytes((double) log)
                        + ", as when a long read or wal_autocheckpoint=0 prevents checkpoints",
                    "End the long read, then run:\nPRAGMA wal_checkpoint(TRUNCATE);")));
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX " + SqliteSyntax.SYNTAX.quote(index) + ";";
  }
}
