package mcpdb.engine.sqlite;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;

/** The health of SQLite. */
record SqliteHealth(SqlReader reader) implements SqlHealth {
  /** Sizing each table reads the whole file. */
  private static final long MOST_BYTES_SIZED = 500L << 20;

  @Override
  public List<Check> checks() {
    return List.of(
        Check.absent(Topic.ACTIVITY, "SQLite has no server, and so no sessions to list"),
        Check.absent(Topic.SLOW_QUERIES, "SQLite keeps no record of statements; use explain_query"),
        Check.absent(Topic.INDEXES, "SQLite does not count the use of indexes"));
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    try {
      reader.rows(lease, "PRAGMA schema_version");
      return Observed.only(
          Finding.absent("SQLite has no list of locks; nothing blocks reads right now"));
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.TIMED_OUT) {
        throw e;
      }
      return Observed.only(
          Finding.critical(
              "another process holds the file's write lock, which blocks reads",
              "Find it with lsof or fuser. With journal_mode=WAL, writers do not block readers."));
    }
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    Row file = reader.resource(lease, "pages").get(0);
    double bytes = file.figure("bytes");
    double free = file.figure("free_bytes");
    String text =
        "the file holds "
            + Texts.bytes(bytes)
            + ", of which "
            + Texts.bytes(free)
            + " are free pages";
    Observed<StoredObject> whole =
        Observed.only(
            free > bytes / 4 && free > 10 << 20
                ? Finding.warning(text, "VACUUM;")
                : Finding.info(text));
    return whole.and(
        bytes > MOST_BYTES_SIZED
            ? Observed.only(
                Finding.info("sizing each table would read the whole file; query dbstat for that"))
            : HealthRows.objects(reader.resource(lease, "largest")));
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX " + SqliteSyntax.SYNTAX.quote(index) + ";";
  }
}
