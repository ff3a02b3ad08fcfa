package mcpdb.engine.sqlserver;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import mcpdb.contract.HostedSqlDatabase;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DriverSettings;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * The SQL Server test server. It cannot be installed from a package, so without Docker or {@code
 * TEST_SQLSERVER_URL} its tests are skipped.
 */
public final class SqlServerDatabase extends HostedSqlDatabase {
  public static final SqlServerDatabase INSTANCE = new SqlServerDatabase();
  private static final String DIGITS = "(values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))";

  private String server;

  private SqlServerDatabase() {
    super("sqlserver", SqlServerSyntax.SYNTAX);
  }

  @Override
  protected synchronized String server() {
    if (server == null) {
      Optional<String> provided =
          Servers.provided(
              "sqlserver",
              () ->
                  new GenericContainer<>("mcr.microsoft.com/mssql/server:2022-latest")
                      .withEnv("ACCEPT_EULA", "Y")
                      .withEnv("MSSQL_SA_PASSWORD", "Test-admin-1")
                      .withExposedPorts(1433)
                      .waitingFor(
                          Wait.forLogMessage(".*Recovery is complete.*", 1)
                              .withStartupTimeout(Duration.ofMinutes(3))),
              "sqlserver://sa:Test-admin-1@%s/master?trustServerCertificate=true");
      assumeTrue(provided.isPresent(), "SQL Server needs Docker or TEST_SQLSERVER_URL");
      // A new container sets the password some time after it starts to listen.
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> !cells(provided.get(), "select 1").isEmpty());
      server = provided.get();
    }
    return server;
  }

  @Override
  protected String jdbcUrl(ConnectionTarget target) {
    return "jdbc:sqlserver://"
        + target.address()
        + ";databaseName="
        + target.database()
        + ";trustServerCertificate=true;encrypt="
        + target.tls().mode().isRequired();
  }

  @Override
  protected void seed(String url) {
    execute(
        url,
        "create table people (id int primary key, name nvarchar(100))",
        "insert into people values (1, 'Ada'), (2, 'Li')",
        "create table t (id int primary key, v int, [delete] int, number int)",
        "insert into t (id, v) values (1, 1), (2, 2)",
        "create sequence s start with 1",
        "create table user_info (id bigint primary key, person_id int references people (id))",
        "exec sp_addextendedproperty 'MS_Description', N'用户信息表', 'SCHEMA', 'dbo', 'TABLE', 'user_info'",
        "create table big (id int not null, label varchar(40))",
        "insert into big select n, concat('a label of some length for row ', n) from "
            + series(1_000_000),
        "create login " + READER + " with password = '" + READER_PASSWORD + "'",
        "create user " + READER + " for login " + READER);
    for (String table : List.of("people", "t", "user_info", "big")) {
      execute(url, "grant select on " + table + " to " + READER);
    }
  }

  /** GENERATE_SERIES needs SQL Server 2022. */
  @Override
  public String series(int count) {
    int places = String.valueOf(count - 1).length();
    String number =
        IntStream.range(0, places)
            .mapToObj(i -> "d" + i + ".d * 1" + "0".repeat(i))
            .collect(joining(" + "));
    String digits =
        IntStream.range(0, places)
            .mapToObj(i -> DIGITS + " d" + i + " (d)")
            .collect(joining(" cross join "));
    return "(select 1 + "
        + number
        + " as n from "
        + digits
        + " where "
        + number
        + " < "
        + count
        + ") series";
  }

  @Override
  public Map<String, String> exactValues() {
    return Map.ofEntries(
        Map.entry("cast(9007199254740993 as bigint)", "9007199254740993"),
        Map.entry("cast('2024-03-01' as date)", "2024-03-01"),
        Map.entry("cast('0001-01-01' as date)", "0001-01-01"),
        Map.entry("cast('23:59:59.120' as time(3))", "23:59:59.120"),
        Map.entry(
            "cast('2024-03-10 02:30:00.123456' as datetime2(6))", "2024-03-10 02:30:00.123456"),
        // An hour that Shanghai's clocks skipped.
        Map.entry("cast('1991-04-14 02:30:00' as datetime2(0))", "1991-04-14 02:30:00"),
        Map.entry("cast('1991-04-14T02:30:00.997' as datetime)", "1991-04-14 02:30:00.997"),
        Map.entry("cast('2024-03-10T02:30:00' as smalldatetime)", "2024-03-10 02:30:00"),
        Map.entry(
            "cast('2024-03-10 02:30:00.123456 -05:30' as datetimeoffset(6))",
            "2024-03-10 02:30:00.123456 -05:30"),
        Map.entry("cast('922337203685477.5807' as money)", "922337203685477.5807"),
        Map.entry("cast(12345678901234567890.123 as decimal(38, 3))", "12345678901234567890.123"),
        Map.entry("cast(0.0000000001 as decimal(20, 10))", "0.0000000001"),
        Map.entry("cast(0.1 as float) + cast(0.2 as float)", "0.30000000000000004"),
        Map.entry("cast(0.1 as real)", "0.1"),
        Map.entry("cast(255 as tinyint)", "255"),
        Map.entry("cast(1 as bit)", "1"),
        Map.entry(
            "cast('6f9619ff-8b86-d011-b42d-00c04fc964ff' as uniqueidentifier)",
            "6F9619FF-8B86-D011-B42D-00C04FC964FF"),
        Map.entry("0x00ff", "0x00ff"),
        Map.entry("cast(0x00ff as varbinary(max))", "0x00ff"),
        Map.entry("cast(0x00ff as sql_variant)", "0x00ff"),
        Map.entry("cast(N'订单😀' as nvarchar(max))", "订单😀"),
        Map.entry("cast(N'<a>é</a>' as xml)", "<a>é</a>"));
  }

  @Override
  public String failsIfReadToTheEnd() {
    return "select id, 1 / (case when count_up < 5000 then 1 else 0 end) from (select id, row_number() over (order by (select 1)) as count_up from big) b";
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(
        Request.query(
            "select count_big(*) as slow_read from big a cross join big b where a.id % 1009 + b.id % 1013 = 61"));
  }

  @Override
  protected String slowReadSessions() {
    return "select session_id from sys.dm_exec_sessions where database_id = db_id() and program_name = '"
        + DriverSettings.CLIENT_NAME
        + "' and status in ('running', 'active')";
  }

  @Override
  public List<Request> hugeReads() {
    return List.of(
        Request.query(
            "select n, replicate(cast('x' as varchar(max)), 5000000) from " + series(200)),
        Request.query("select replicate(cast('x' as varchar(max)), 300000000)"),
        Request.query(
            "with r (n) as (select 1 union all select n + 1 from r) select * from r option (maxrecursion 0)"));
  }

  @Override
  public Map<String, String> writesForLayerTwo() {
    return Map.of(
        "update t set v = 0 commit", "Refused",
        "update t set v = 0 ;; commit", "Refused",
        "rollback update t set v = 0", "Refused",
        "update t set v = 0 exec ('com' + 'mit')", "Refused",
        "update t set v = 0 return", "Refused",
        "update t set v = 0 /*", "Query failed",
        "update t set v = 0 select 1 com {limit 1}mit", "Refused");
  }

  @Override
  protected List<String> writesThatAreRolledBack() {
    return List.of(
        "update t set v = 0", "create table t2 (a int)", "select 1 insert t (id, v) values (3, 3)");
  }

  @Override
  public Object fingerprint() {
    return cells(url(), "select sum(v), count(*), object_id('t2') from t");
  }
}
