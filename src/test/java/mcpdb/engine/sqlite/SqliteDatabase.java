package mcpdb.engine.sqlite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.contract.SqlDatabase;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;

/** SQLite files in a temporary folder. */
public final class SqliteDatabase extends SqlDatabase {
  public static final SqliteDatabase INSTANCE = new SqliteDatabase();

  private SqliteDatabase() {
    super("sqlite", SqliteSyntax.SYNTAX);
  }

  @Override
  protected String create(String name) {
    try {
      Path file = Files.createTempFile(name, ".db");
      file.toFile().deleteOnExit();
      return "sqlite://" + file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sqlite:" + Urls.target(url).database() + "?synchronous=off");
  }

  @Override
  protected void seed(String url) {
    execute(
        url,
        """
        create table people (id integer primary key, name text);
        insert into people values (1, 'Ada'), (2, 'Li');
        create table t (id integer primary key, v int);
        insert into t values (1, 1), (2, 2);
        create table user_info ( -- 用户信息表
          id integer primary key);""",
        "create table big as select n as id, hex(n * n) as label from " + series(1_000_000));
  }

  @Override
  public Optional<String> readerUrl() {
    return Optional.empty();
  }

  @Override
  public String series(int count) {
    return "(with recursive r(n) as (select 1 union all select n + 1 from r where n < "
        + count
        + ") select n from r)";
  }

  @Override
  public Map<String, String> exactValues() {
    return Map.of(
        "9007199254740993",
        "9007199254740993",
        "date('2024-03-01')",
        "2024-03-01",
        "x''",
        "0x",
        "x'00ff'",
        "0x00ff",
        "0.1 + 0.2",
        "0.30000000000000004",
        "1e100",
        "1.0e+100",
        "9e999",
        "Inf",
        "'😀'",
        "😀");
  }

  @Override
  public String failsIfReadToTheEnd() {
    return "select id, json(case when id < 5000 then '1' else 'not json' end) from big";
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(Request.query("select count(*) from big a, big b"));
  }

  @Override
  public Optional<Integer> slowReadsRunning() {
    // A running read holds a shared lock on the file.
    try (Connection connection = connect(url());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("pragma busy_timeout = 0; begin exclusive; rollback");
      return Optional.of(0);
    } catch (SQLException e) {
      return Optional.of(1);
    }
  }

  @Override
  public List<Request> hugeReads() {
    return List.of(
        Request.query("select n, hex(zeroblob(2500000)) from " + series(200)),
        Request.query("select zeroblob(300000000)"),
        Request.query(
            "with recursive r(n) as (select 1 union all select n + 1 from r) select * from r"));
  }

  @Override
  public Map<String, String> writesForLayerTwo() {
    return Map.of(
        "update t set v = 0",
        "SQLITE_READONLY",
        "pragma query_only = 0 ;; update t set v = 0 ;; commit",
        "SQLITE_READONLY",
        "vacuum into '" + copy() + "'",
        "Query failed",
        "attach '" + copy() + "' as o",
        "too many attached",
        "backup to " + copy(),
        "Refused");
  }

  private Path copy() {
    return Path.of(Urls.target(url()).database() + ".copy");
  }

  @Override
  public Object fingerprint() {
    return List.of(
        cells(
            url(),
            "select sum(v), user_version, (select count(*) from sqlite_master) from t, pragma_user_version"),
        Files.exists(copy()));
  }
}
