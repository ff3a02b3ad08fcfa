package mcpdb.benchmark;

import java.util.UUID;
import mcpdb.contract.SqlDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.testing.Urls;

/**
 * A SQL engine that the peers serve.
 *
 * @param createReader the statements that make an account that reads and monitors, with {@code
 *     %1$s} for its name and password
 */
record Subject(String name, SqlDatabase database, String analyze, String createReader) {
  static final Subject POSTGRES =
      new Subject(
          "PostgreSQL",
          PostgresDatabase.INSTANCE,
          "analyze",
          "create role %1$s login password '%1$s' in role pg_read_all_data, pg_monitor");
  static final Subject MYSQL =
      new Subject(
          "MySQL",
          MysqlDatabase.MYSQL,
          "analyze table",
          "create user %1$s identified by '%1$s'; grant select, show view, process, replication client on *.* to %1$s; grant execute on sys.* to %1$s");
  static final Subject SQLITE = new Subject("SQLite", SqliteDatabase.INSTANCE, "analyze", "");

  /** The database's URL for a new account that can only read it. */
  String reader(String url) {
    if (createReader.isEmpty()) {
      return url;
    }
    String user = "b" + UUID.randomUUID().toString().substring(0, 8);
    database.execute(url, createReader.formatted(user));
    return Urls.withLogin(url, user, user);
  }
}
