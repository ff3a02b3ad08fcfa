package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.contract.HostedSqlDatabase;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import mcpdb.testing.Urls;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The MySQL and MariaDB test servers. */
public final class MysqlDatabase extends HostedSqlDatabase {
  public static final MysqlDatabase MYSQL = new MysqlDatabase("mysql", "mysql:9");

  /** It records neither metadata locks nor last statements unless it is told to. */
  public static final MysqlDatabase MARIADB =
      new MysqlDatabase(
          "mariadb",
          "mariadb:10.11",
          "--performance-schema=ON",
          "--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON",
          "--performance-schema-consumer-events-statements-current=ON");

  private final String name;
  private final String image;
  private final List<String> flags;

  private MysqlDatabase(String name, String image, String... flags) {
    super("mysql", MysqlSyntax.SYNTAX);
    this.name = name;
    this.image = image;
    this.flags = List.of(flags);
  }

  /** As {@link LocalServer} and the URL's scheme have it. */
  public String name() {
    return name;
  }

  @Override
  protected String server() {
    return Servers.url(
        name,
        () ->
            new GenericContainer<>(image)
                .withEnv("MYSQL_ROOT_PASSWORD", "test-admin")
                .withExposedPorts(3306)
                .withCommand(
                    Stream.concat(flags.stream(), Stream.of("--skip-log-bin"))
                        .toArray(String[]::new))
                .waitingFor(Wait.forLogMessage(".*port: 3306 .*", 1)),
        name + "://root:test-admin@%s");
  }

  @Override
  protected String create(String database) {
    execute(server(), "create database " + database + " character set utf8mb4");
    return Urls.withDatabase(server(), database);
  }

  @Override
  protected String jdbcUrl(ConnectionTarget target) {
    return "jdbc:mysql://"
        + target.address()
        + "/"
        + target.database()
        + "?allowMultiQueries=true&sslMode=DISABLED&allowPublicKeyRetrieval=true&openTelemetry=DISABLED";
  }

  @Override
  protected void seed(String url) {
    execute(
        url,
        """
        create table people (id int primary key, name varchar(50));
        insert into people values (1, 'Ada'), (2, 'Li');
        create table t (id int primary key, v int);
        insert into t values (1, 1), (2, 2);
        create table user_info (id bigint primary key, person_id int, foreign key (person_id) references people (id) on delete cascade) comment '用户信息表';
        create table big (id int primary key, label char(32))""",
        "insert into big select n, lpad(n, 32, 'x') from " + series(1_000_000) + " order by n",
        "create function bump() returns int deterministic begin update t set v = v + 1; return 1; end",
        "create procedure p() begin set session transaction read write; commit; update t set v = 0; end",
        "create user " + READER + " identified by '" + READER_PASSWORD + "'",
        "grant select on " + Urls.target(url).database() + ".* to " + READER);
    cells(url, "analyze table big");
  }

  /**
   * Both servers bound recursion at a thousand steps, so this joins digits. They come in order,
   * because rows out of order split pages, and InnoDB's estimate is then off by up to half.
   */
  @Override
  public String series(int count) {
    String digits =
        IntStream.range(0, 10)
            .mapToObj(d -> "select " + d + " as d")
            .collect(joining(" union all ", "(", ")"));
    int places = String.valueOf(Math.max(1, count - 1)).length();
    return "(select n from (select 1"
        + IntStream.range(0, places)
            .mapToObj(i -> " + d" + i + ".d * 1" + "0".repeat(i))
            .collect(joining())
        + " as n from "
        + IntStream.range(0, places).mapToObj(i -> digits + " d" + i).collect(joining(", "))
        + ") every where n <= "
        + count
        + " order by n limit "
        + count
        + ") series";
  }

  @Override
  public Map<String, String> exactValues() {
    return Map.of(
        "9007199254740993", "9007199254740993",
        "18446744073709551615", "18446744073709551615",
        "date '2024-03-01'", "2024-03-01",
        "timestamp '2024-03-10 02:30:00.123456'", "2024-03-10 02:30:00.123456",
        "json_extract('{\"n\": 9007199254740993}', '$')", "{\"n\": 9007199254740993}",
        "12345678901234567890.1230", "12345678901234567890.1230",
        "x'00ff'", "0x00ff",
        "0.1e0 + 0.2e0", "0.30000000000000004",
        "time '-838:59:59'", "-838:59:59",
        "convert('é😀' using utf16)", "é😀");
  }

  /** The subquery is an error once it has two rows. */
  @Override
  public String failsIfReadToTheEnd() {
    return "select id, (select name from people where big.id > 5000) from big";
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(Request.query("select sleep(61)"));
  }

  @Override
  protected String slowReadSessions() {
    return "select id from information_schema.processlist where db = database() and info like 'select sleep(61)%'";
  }

  @Override
  public List<Request> hugeReads() {
    return List.of(
        Request.query("select id, repeat('x', 5000000) from big where id <= 200"),
        Request.query("select repeat('x', 300000000)"),
        Request.query(
            "select " + String.join(", ", Collections.nCopies(20, "repeat('x', 15000000)"))),
        Request.query("select unhex(repeat('ff', 8000000))"),
        Request.query("(select * from big a, big b limit 1000000000000)"));
  }

  @Override
  public Map<String, String> writesForLayerTwo() {
    String refused = "Refused: the driver";
    return Map.of(
        "select bump()",
        "READ ONLY transaction",
        "select 1 ;; select bump()",
        "READ ONLY transaction",
        "with x as (select 1) update t set v = 0",
        name.equals("mysql") && !Needs.isBefore(url(), "MySQL 8.0") ? "[1792]" : "[1064]",
        "select 1; update t set v = 0",
        "[1064]",
        "set session transaction read write ;; update t set v = 0",
        refused,
        "call p()",
        refused,
        "set statement tx_read_only = 0 for update t set v = 0",
        refused,
        "begin not atomic set session transaction read write; update t set v = 0; end",
        refused,
        "analyze table t",
        refused,
        "select * from t into outfile 'never'",
        "Refused: the server would not send");
  }

  @Override
  public Object fingerprint() {
    return cells(
        url(),
        "select sum(v), count(*), @@global.max_connections, is_used_lock('a'), (select count(*) from information_schema.tables where table_schema = database()) from t");
  }
}
