package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mcpdb.contract.EngineContract;
import mcpdb.contract.LexerAgreementContract;
import mcpdb.contract.LockContract;
import mcpdb.contract.RoundTripContract;
import mcpdb.contract.SchemaContract;
import mcpdb.contract.SqlContract;
import mcpdb.contract.SqlDatabase;
import mcpdb.contract.WorkloadContract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.testing.Answer;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

class PostgresIT extends EngineContract
    implements SqlContract,
        RoundTripContract,
        SchemaContract,
        WorkloadContract,
        LockContract,
        LexerAgreementContract {
  @Override
  public String chinookFile() {
    return "Chinook_PostgreSql.sql";
  }

  @Override
  public int manyTables() {
    return 5000;
  }

  @Override
  public String refreshStatistics(String table) {
    return "analyze " + table;
  }

  @Override
  public String ownSessionId() {
    return "select pg_backend_pid()";
  }

  @Override
  public void underEachQuotingMode(Consumer<String> test) {
    for (String mode : List.of("on", "off")) {
      String url = database().fresh();
      database()
          .execute(
              url,
              "alter database "
                  + Urls.target(url).database()
                  + " set standard_conforming_strings = "
                  + mode);
      test.accept(url);
    }
  }

  @Override
  public SqlDatabase database() {
    return PostgresDatabase.INSTANCE;
  }

  @Test
  void partialAndExpressionIndexesCountWhereTheyServe() {
    String url =
        database()
            .fresh(
                "create table parent (id int primary key)",
                "create table child (parent_id int references parent, email varchar(40))",
                "insert into child select null, 'e' || n from generate_series(1, 6000) n",
                "create index with_parent on child (parent_id) where parent_id is not null",
                "create index on child (lower(email))",
                "analyze child");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("diagnose", "topic", "indexes").ok())
          .doesNotContain("unindexed", "with_parent");
      assertThat(
              client
                  .call(
                      "explain_query", "query", "select * from child c where lower(c.email) > 'a'")
                  .ok())
          .contains("no problem found");
      assertThat(
              client
                  .call("explain_query", "query", "select * from child where upper(email) = 'A'")
                  .ok())
          .contains("a function defeats");
    }
  }

  @Test
  void aVolatileFunctionThatCannotBeReadIsRefusedFromTheMomentItExistsUnlessTheOperatorNamesIt() {
    Needs.version(database().url(), "PostgreSQL 16", "pg_log_standby_snapshot");

    String url = database().fresh("create table o (id int, status int)");
    try (McpClient client = McpClient.on(url);
        McpClient trusting =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", url, "DB_ALLOW_FUNCTIONS", "other, public.F"))) {
      assertThat(client.query("select f(1)").error(ErrorKind.QUERY_FAILED))
          .contains("does not exist");
      database()
          .execute(
              url,
              "create function f(int) returns int language internal as 'int4abs'",
              "create function status(int) returns int language internal as 'int4abs'",
              "create function on_row(o) returns int language internal as 'hash_record'",
              "create function random(text) returns int language sql as 'select f(1)'");
      for (String sql :
          List.of(
              "select f(1)",
              "select (1).f",
              "select x.f from abs(1) x",
              "select o.on_row from o",
              "select random('a')",
              "select pg_log_standby_snapshot()",
              "select 1; select public.f(1)")) {
        assertThat(client.query(sql).error(ErrorKind.REFUSED))
            .contains("VOLATILE", "DB_ALLOW_FUNCTIONS");
      }
      client
          .call("explain_query", "query", "select f(1)", "analyze", true)
          .error(ErrorKind.REFUSED);
      client.query("select o.status, count(*) from o group by 1").ok();
      assertThat(trusting.query("select f(7)").cell()).isEqualTo("7");
    }
  }

  @Test
  void theDatabasesOwnZoneAndQuotingModeDoNotMisleadARead() {
    String url = database().fresh();
    String name = Urls.target(url).database();
    database()
        .execute(
            url,
            "alter database " + name + " set timezone = 'America/Lima'",
            "alter database " + name + " set standard_conforming_strings = off");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.query("select timestamptz '2024-03-10 02:30+00', 'a\\', ';'").rows())
          .containsExactly(List.of("2024-03-09 21:30:00-05", "a\\", ";"));
    }
  }

  @Test
  void aPlanNamesSpillsMisestimatesAndCasts() {
    String url =
        database()
            .fresh(
                "create table e with (autovacuum_enabled = off) as select n as id, n % 1000 as a, n % 1000 as b, md5(n::text) as m from generate_series(1, 200000) n",
                "create index e_id on e (id)", "analyze");
    try (McpClient client = McpClient.on(url)) {
      assertThat(
              client
                  .call("explain_query", "query", "select * from e order by m", "analyze", true)
                  .ok())
          .contains("Sort spills to disk");
      assertThat(
              client
                  .call(
                      "explain_query", "query", "select * from e where a - b = 0", "analyze", true)
                  .ok())
          .contains("is far off", "200000 actual");
      assertThat(client.call("explain_query", "query", "select * from e where id::text = '5'").ok())
          .contains("a cast defeats the index e_id");
    }
  }

  @Test
  void storageNamesDeadRowsAndASequenceNearItsEnd() {
    String url =
        database()
            .fresh(
                "create table churn (id serial primary key, n int) with (autovacuum_enabled = off)",
                "insert into churn (n) select generate_series(1, 5000)",
                "delete from churn where n > 100",
                "do $$ begin perform setval('churn_id_seq', 2100000000); end $$");
    try (McpClient client = McpClient.on(url)) {
      await()
          .untilAsserted(
              () ->
                  assertThat(client.call("diagnose", "topic", "storage").ok())
                      .startsWith("CRITICAL: sequence churn_id_seq")
                      .contains("dead rows in churn: 4900"));
      assertThat(client.call("diagnose", "topic", "slow_queries").ok())
          .contains("NOT CHECKED", "CREATE EXTENSION pg_stat_statements;")
          .doesNotContain("healthy");
    }
  }

  @Test
  void diagnosisWaitsNeitherForALockedTableNorForTheBusyPool() throws SQLException {
    String url =
        database()
            .fresh(
                "create table held (id serial primary key, s text)",
                "create index on held (lower(s)) where id > 0");
    try (McpClient client = McpClient.on(url);
        Connection migration = database().connect(url);
        Statement statement = migration.createStatement()) {
      statement.execute("begin; alter table held add column x int");
      List<Long> busy =
          Stream.generate(() -> client.send(Request.query("select pg_sleep(25)")))
              .limit(5)
              .toList();
      assertThat(client.call("diagnose").ok()).doesNotContain("waited");
      assertThat(busy).noneMatch(client::isAnswered);
      busy.forEach(client::cancel);
      assertThat(client.call("search_schema", "text", "held").cell()).isEqualTo("held");
      assertThat(client.query("select * from held").error(ErrorKind.TIMED_OUT))
          .contains("lock", "diagnose");
    }
  }

  @Test
  void aProfileOfALargeTableIsABoundedSampleFromAcrossIt() {
    Answer profile = client().call("sample_table", "table", "big", "profile", true);
    assertThat(profile.status())
        .containsPattern("estimates from a sample of \\d{4,5} rows of ~1000000");
    assertThat(Integer.parseInt(profile.rows().get(0).get(4))).isGreaterThan(500_000);
  }

  @Test
  void aSelectOnlyAccountSeesForeignKeys() {
    try (McpClient reader = McpClient.on(database().readerUrl().orElseThrow())) {
      assertThat(reader.call("describe_table", "tables", "user_info").ok())
          .contains("foreign key (person_id) -> people(id)");
    }
  }

  @Test
  void describeShowsEnumsPartitionsViewsAndOtherSchemas() {
    String url =
        database()
            .fresh(
                """
        create schema sales;
        create type mood as enum ('ok', 'it''s bad');
        create table sales."Event" (id bigint generated always as identity, m mood default 'ok', price numeric(10,2) check (price > 0)) partition by range (id);
        create table sales.event_1 partition of sales."Event" for values from (0) to (10);
        create index on sales."Event" (abs(price) desc) where price > 5;
        create view v as select id from sales."Event\"""");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("list_tables").rows())
          .extracting(row -> row.get(0))
          .containsExactly("v", "sales.Event");
      assertThat(client.call("describe_table", "tables", List.of("sales.Event", "public.v")).ok())
          .contains(
              "partitioned table sales.\"Event\"",
              "identity always",
              "enum('ok','it''s bad')",
              "numeric(10,2)",
              "check (price > 0::numeric)",
              "(abs(price) desc) where price > 5",
              "partitioned by: RANGE (id)",
              Needs.isBefore(url, "PostgreSQL 16")
                  ? "definition: SELECT \"Event\".id FROM"
                  : "definition: SELECT id FROM");
      assertThat(client.query("select * from event").error(ErrorKind.QUERY_FAILED))
          .contains("[42P01] at position 15", "Closest: sales.\"Event\"");
      assertThat(
              client
                  .call("use_database", "database", Urls.target(url).database() + "x")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("Closest: " + Urls.target(url).database());
    }
  }

  @Test
  void aPlaceholderFromTheSlowQueryListAsksForItsValue() {
    assertThat(
            client()
                .query("explain (generic_plan) select * from t where id = $1")
                .error(ErrorKind.QUERY_FAILED))
        .containsPattern("parameter.* \\$1")
        .contains("explain_query");
    assertThat(
            client()
                .call(
                    "explain_query",
                    "query",
                    "explain (generic_plan) select * from t where id = $1")
                .ok())
        .contains("(id = $1)", "not run");
  }

  @Test
  void noStatementCanLiftTheLimitsForTheNext() {
    Map<String, String> settings =
        Map.of(
            "DB_URL",
            database().url(),
            "DB_ALLOW_FUNCTIONS",
            "set_config",
            "DB_QUERY_TIMEOUT_MS",
            "20000");
    String limits = "select current_setting('statement_timeout'), current_setting('lock_timeout')";
    try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, settings)) {
      assertThat(
              client
                  .query("select set_config('statement_timeout', '0', false); " + limits)
                  .blocks()
                  .get(1))
          .contains("20s,5s");
      client.query("select set_config('lock_timeout', '0', false)").ok();
      assertThat(client.query(limits).ok()).contains("20s,5s");
    }
  }

  @Test
  void largeRowsAreShortenedNotRefused() {
    assertThat(
            client().query("select n, repeat('x', 5000000) from generate_series(1, 20) n").rows())
        .hasSize(20)
        .allSatisfy(row -> assertThat(row.get(1)).endsWith(" chars]"));
  }

  @Test
  void statementsOfOneCallShareASnapshot() {
    String url = database().fresh("create table c (n int)");
    try (McpClient client = McpClient.on(url)) {
      long id =
          client.send(
              Request.query("select count(*) from c; select pg_sleep(2); select count(*) from c"));
      await()
          .until(
              () ->
                  !database()
                      .cells(
                          url,
                          "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()")
                      .isEmpty());
      database().execute(url, "insert into c values (1)");
      assertThat(client.answer(id).blocks().get(2)).startsWith("count\n0\n");
    }
  }

  @Test
  void tlsIsVerifiedAndARestartIsSurvived() throws IOException {
    TestAuthority authority = TestAuthority.get();
    try (LocalServer server =
            new LocalServer(
                "postgres",
                "-c",
                "ssl=on",
                "-c",
                "ssl_cert_file=" + authority.certificate(),
                "-c",
                "ssl_key_file=" + authority.key());
        McpClient client = McpClient.on(server.url())) {
      authority.assertVerifiedAt(server.url());
      client.query("select 1").ok();
      server.restart();
      assertThat(client.query("select 2").cell()).isEqualTo("2");
    }
  }

  @Test
  void throughPgBouncerCallsTakeNoMoreRoundTrips() throws IOException {
    ConnectionTarget direct = Urls.target(database().fresh(roundTripTables()));
    try (LocalServer bouncer = pgBouncer(direct)) {
      assertRoundTrips(Urls.withDatabase(bouncer.url(), direct.database()));
    }
  }

  private static LocalServer pgBouncer(ConnectionTarget direct) {
    Endpoint server = direct.endpoints().get(0);
    return new LocalServer(
        "pgbouncer",
        "host="
            + server.host()
            + " port="
            + server.port()
            + " user="
            + direct.user()
            + Texts.part(" password=", direct.credential().current().reveal()));
  }

  @Test
  void throughPgBouncerNoSettingIsLeftBehind() {
    Needs.version(database().url(), "PostgreSQL 16", "pg_log_standby_snapshot");

    ConnectionTarget direct = Urls.target(database().url());
    String settings =
        "select pg_backend_pid(), string_agg(name || '=' || setting, ',' order by name) from pg_settings where name not in ('application_name', 'TimeZone')";
    try (LocalServer bouncer = pgBouncer(direct)) {
      String url = Urls.withDatabase(bouncer.url(), direct.database());
      List<String> before = database().cells(url, settings);
      try (McpClient client = McpClient.on(url + "?pgbouncer=true&schema=public")) {
        for (int i = 0; i < 8; i++) {
          assertThat(client.call("describe_table", "tables", "people").ok()).contains("name text");
        }
        assertThat(client.query("select pg_backend_pid(); select 2").cell())
            .isEqualTo(before.get(0));
        client.query("select pg_log_standby_snapshot()").error(ErrorKind.REFUSED);
        assertThat(database().cells(url, "select name from pg_prepared_statements")).isEmpty();
        assertThat(client.query("show statement_timeout").cell()).isEqualTo("30s");
        client.query("select 1 / 0").error(ErrorKind.QUERY_FAILED);
        client.query("update t set v = 0").error(ErrorKind.REFUSED);
        assertThat(database().cells(url, settings)).isEqualTo(before);
      }
    }
  }

  @Test
  void aLockInAnotherDatabaseNamesThatDatabase() throws SQLException {
    String other = database().fresh("create table held (id int)");
    try (McpClient here = McpClient.on(database().url());
        McpClient there = McpClient.on(other);
        Connection holder = database().connect(other);
        Statement statement = holder.createStatement()) {
      statement.execute("begin; lock table held");
      long waiting = there.send(Request.query("select * from held"));
      await()
          .untilAsserted(
              () ->
                  assertThat(here.call("diagnose", "topic", "locks").ok())
                      .contains("on a table of the database " + Urls.target(other).database()));
      assertThat(there.call("diagnose", "topic", "locks").ok()).contains("on held");
      there.cancel(waiting);
    }
  }

  @Override
  public void recordStatements(String url) {
    database()
        .execute(
            url,
            "create extension pg_stat_statements",
            "select pg_stat_statements_reset(0, oid, 0) from pg_database where datname = current_database()");
  }
}
