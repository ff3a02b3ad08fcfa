package mcpdb.engine.clickhouse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.contract.HostedSqlDatabase;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import mcpdb.testing.Urls;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.MountableFile;

/**
 * The ClickHouse test server. One given by {@code TEST_CLICKHOUSE_URL} needs the accounts and the
 * function in {@code src/test/engines/servers}.
 */
public final class ClickhouseDatabase extends HostedSqlDatabase {
  public static final ClickhouseDatabase INSTANCE = new ClickhouseDatabase();

  private ClickhouseDatabase() {
    super("clickhouse", ClickhouseSyntax.SYNTAX);
  }

  @Override
  protected String server() {
    return Servers.url(
        "clickhouse",
        () ->
            new GenericContainer<>("clickhouse/clickhouse-server:26.7")
                .withEnv("CLICKHOUSE_SKIP_USER_SETUP", "1")
                .withCopyFileToContainer(
                    MountableFile.forHostPath(
                        "src/test/engines/servers/clickhouse-users.xml", 0644),
                    "/etc/clickhouse-server/users.d/test.xml")
                .withCopyFileToContainer(
                    MountableFile.forHostPath(
                        "src/test/engines/servers/clickhouse-function.xml", 0644),
                    "/etc/clickhouse-server/test_function.xml")
                .withExposedPorts(8123)
                .waitingFor(Wait.forHttp("/ping")),
        "clickhouse://default@%s/default");
  }

  /** It takes one statement at a time. */
  @Override
  protected String jdbcUrl(ConnectionTarget target) {
    return "jdbc:clickhouse://" + target.address() + "/" + target.database() + "?compress=false";
  }

  @Override
  protected void seed(String url) {
    execute(
        url,
        "create table people (id Int32, name String) engine MergeTree order by id",
        "insert into people values (1, 'Ada'), (2, 'Li')",
        "create table t (id Int32, v Int32) engine MergeTree order by id",
        "insert into t values (1, 1), (2, 2)",
        "create table user_info (id Int64, person_id Int32) engine MergeTree order by id comment '用户信息表'",
        "create table big engine MergeTree order by id as select n as id, lower(hex(MD5(toString(n)))) as label from "
            + series(1_000_000));
  }

  @Override
  public Optional<String> readerUrl() {
    return Optional.of(Urls.withLogin(url(), "reader", READER_PASSWORD));
  }

  @Override
  public String series(int count) {
    return "(select toInt32(number + 1) as n from numbers(" + count + "))";
  }

  @Override
  public Map<String, String> exactValues() {
    return Map.ofEntries(
        Map.entry("toInt64(9007199254740993)", "9007199254740993"),
        Map.entry("toUInt64(18446744073709551615)", "18446744073709551615"),
        Map.entry("toInt256('-1" + "0".repeat(70) + "1')", "-1" + "0".repeat(70) + "1"),
        Map.entry("toDecimal128('12345678901234567890.123', 3)", "12345678901234567890.123"),
        Map.entry("0.1 + 0.2", "0.30000000000000004"),
        Map.entry("0 / 0", "nan"),
        Map.entry("toDate('2024-03-01')", "2024-03-01"),
        Map.entry("toDateTime64('2024-03-10 02:30:00.123456', 6)", "2024-03-10 02:30:00.123456"),
        Map.entry("toDateTime(0, 'America/Lima')", "1969-12-31 19:00:00"),
        Map.entry("['it''s', 'a\\tb', null]", "['it\\'s','a\\tb',NULL]"),
        Map.entry("map('k', (1, toDate('2024-03-01')))", "{'k':(1,'2024-03-01')}"),
        Map.entry("cast('it''s' as Enum8('it''s' = 1))", "it's"),
        Map.entry(
            "toLowCardinality(toNullable('a\\tb\\r\\n\\\\N 订单 \uFFFD'))", "a\tb\r\n\\N 订单 \uFFFD"),
        Map.entry("'\\\\N'", "\\N"),
        Map.entry("unhex('00ff')", "0x00ff"),
        Map.entry("[unhex('61ff')]", "['a\\xff']"),
        Map.entry("toFixedString('ab', 4)", "ab"),
        Map.entry("toFixedString(unhex('ff'), 2)", "0xff00"),
        Map.entry("sumState(1)", "0x0100000000000000"),
        Map.entry("['a\\n']::Array(String)::Variant(Array(String), String)", "['a\\n']"),
        Map.entry("'{\"s\":\"a\\\\nb\"}'::JSON", "{\"s\":\"a\\nb\"}"),
        Map.entry("toIPv6('::1')", "::1"),
        Map.entry("true", "true"));
  }

  @Override
  public String failsIfReadToTheEnd() {
    return "select id, throwIf(rowNumberInAllBlocks() > 900000) from big";
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(
        Request.query(
            "select sum(sleepEachRow(0.061)) from numbers(1000) settings max_block_size = 1"));
  }

  @Override
  protected String slowReadSessions() {
    return "select query_id from system.processes where current_database = currentDatabase() and query like '%0.06' || '1)%'";
  }

  @Override
  public List<Request> hugeReads() {
    return List.of(
        Request.query(
            "select number, repeat(repeat('x', 1000), 5000 + 0 * number) from numbers(200) settings max_block_size = 4"),
        Request.query("select repeat(repeat('x', 1000), 300000) as x"),
        Request.query("select * from system.numbers union all select * from system.numbers"));
  }

  @Override
  public Map<String, String> writesForLayerTwo() {
    return Map.of(
        "insert into t select 3, 3",
        "[164 READONLY]",
        "create table t2 (a Int8) engine Memory",
        "[164 READONLY]",
        "truncate table t",
        "[164 READONLY]",
        "select * from (select 1 settings readonly = 0)",
        "Refused",
        "alter table t delete where 1",
        "[164 READONLY]",
        "insert into t settings readonly = 0 values (3, 3)",
        "[164 READONLY]",
        "set readonly = 0 ;; truncate table t",
        "[164 READONLY]",
        "select 1; truncate table t",
        "[62 SYNTAX_ERROR]");
  }

  @Override
  public Object fingerprint() {
    return cells(
        url(),
        "select sum(v), (select count() from system.tables where database = currentDatabase() and name = 't2'),"
            + " (select count() from system.mutations where database = currentDatabase()) from t");
  }
}
