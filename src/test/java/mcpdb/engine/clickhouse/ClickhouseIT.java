package mcpdb.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.contract.EngineContract;
import mcpdb.contract.LexerAgreementContract;
import mcpdb.contract.RoundTripContract;
import mcpdb.contract.SqlContract;
import mcpdb.contract.SqlDatabase;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Account;
import mcpdb.driver.DatabaseDriver;
import mcpdb.engine.sql.PastLayerOne;
import mcpdb.testing.Advised;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClickhouseIT extends EngineContract
    implements SqlContract, RoundTripContract, LexerAgreementContract {
  @Override
  public SqlDatabase database() {
    return ClickhouseDatabase.INSTANCE;
  }

  private String urlOf(String user) {
    return user.equals("default")
        ? database().url()
        : user.equals("reader")
            ? database().readerUrl().orElseThrow()
            : Urls.withLogin(database().url(), user, "pw");
  }

  private static McpClient inProcess(String url) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url));
  }

  @ParameterizedTest
  @ValueSource(strings = {"readonly1", "readonly2"})
  void aReadonlyAccountBrowsesExplainsAndCannotWrite(String user) {
    try (McpClient client = inProcess(urlOf(user))) {
      assertThat(client.call("describe_table", "tables", "people").ok())
          .contains("sorting key: id");
      assertThat(client.query("select count() from big").cell()).isEqualTo("1000000");
      assertThat(client.call("explain_query", "query", "select * from big where id = 1").ok())
          .contains("1 of ");
      assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
      assertThat(client.query("select 'insert' from t").cell()).isEqualTo("insert");
    }
    assertThat(PastLayerOne.run(urlOf(user), "truncate table t")).contains("[164 READONLY]");
    assertThat(PastLayerOne.run(urlOf(user), "insert into function file('written.csv') select 1"))
        .contains(user.equals("readonly1") ? "[164 READONLY]" : "as an INSERT");
  }

  @Test
  void theServerItselfHoldsTheLimitsAndStopsAFileTableFunction() {
    assertThat(
            client()
                .query(
                    "select getSetting('readonly'), getSetting('max_execution_time') between 1 and 30")
                .rows())
        .containsExactly(List.of("1", "1"));
    assertThat(
            PastLayerOne.run(database().url(), "select * from file('absent.csv', CSV, 'a String')"))
        .contains("[164 READONLY]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"readonly1", "readonly2", "reader"})
  void aCancelledReadEndsWhateverTheAccountMayDo(String user) {
    try (McpClient client = inProcess(urlOf(user))) {
      long id =
          client.send(
              Request.query("select count() from numbers(1000000000000) where sleep(0.061) = 1"));
      await().until(() -> database().slowReadsRunning().orElseThrow() > 0);
      client.cancel(id);
      await()
          .atMost(Duration.ofSeconds(5))
          .until(() -> database().slowReadsRunning().orElseThrow() == 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"default,30", "readonly2,30", "constrained,2"})
  void aStatementMayLowerItsTimeLimitAndNeverLiftIt(String user, int most) {
    String sql = "select getSetting('max_execution_time') settings max_execution_time = ";
    try (McpClient client = inProcess(urlOf(user))) {
      assertThat(client.query(sql + 1).cell()).isEqualTo("1");
      assertThat(client.query(sql + most).cell()).isEqualTo(String.valueOf(most));
      assertThat(client.query(sql + (most + 1)).error(ErrorKind.REFUSED))
          .contains("limit of " + most + " s");
      for (String lifting :
          List.of(
              sql + 0,
              sql + "1 + 99",
              sql + "1, max_execution_time = 99",
              "select * from (" + sql + "1)")) {
        client.query(lifting).error(ErrorKind.REFUSED);
      }
    }
  }

  @Test
  void anAccountsOwnLimitsAreKeptAndACutIsAnnounced() {
    try (McpClient client = inProcess(urlOf("constrained"))) {
      Answer answer = client.query("select getSetting('max_execution_time'), null");
      assertThat(answer.rows()).containsExactly(List.of("2", "NULL"));
      assertThat(answer.status()).contains("may be partial", "read_overflow_mode");
      assertThat(client.call(database().slowRead().orElseThrow()).error(ErrorKind.TIMED_OUT))
          .contains("account's own");
    }
  }

  @Test
  void aSlowReadIsNotTakenForALostLink() {
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("DB_URL", database().url(), "DB_QUERY_TIMEOUT_MS", "1500"))) {
      assertThat(
              client
                  .query("select sum(cityHash64(a.label, b.label)) from big a, big b")
                  .error(ErrorKind.TIMED_OUT))
          .doesNotContain("lost");
    }
  }

  @Test
  void aWideReadThatNoFilterIsToBlameForIsLeftOpen() {
    for (String rest :
        List.of(
            "order by label desc limit 5",
            "where id < 400000 and label = 'x'",
            "where id > 5 and label = 'x'")) {
      assertThat(client().call("explain_query", "query", "select * from big " + rest).ok())
          .contains("not fully judged")
          .doesNotContain("WARNING");
    }
  }

  @Test
  void harmlessSettingsTakeEffect() {
    String join = "select u.v from people p left join t u on u.id = p.id + 5";
    assertThat(client().query(join).cell()).isEqualTo("0");
    assertThat(client().query(join + " settings join_use_nulls = true").cell()).isEqualTo("NULL");
    assertThat(client().query("select * from (" + join + " settings join_use_nulls = 1)").cell())
        .isEqualTo("NULL");
  }

  @Test
  void theTextArrivesAsWrittenAndAFormatClauseIsLeftOut() {
    assertThat(
            client()
                .query(
                    "select '{d ''2024-03-01''}', $$?'$$, 1 ? 'a' : 'b' # it's\n, 4 // it's\n, 5 /* /* ' */ */, 6")
                .rows())
        .containsExactly(List.of("{d '2024-03-01'}", "?'", "a", "4", "5", "6"));
    Answer answer =
        client()
            .query(
                "select id as format from t order by format desc format JSONEachRow settings max_threads = 1");
    assertThat(answer.body()).isEqualTo("format\n2\n1");
    assertThat(answer.status()).contains("FORMAT JSONEachRow was left out");
    assertThat(client().query("select 1 format MsgPack").error(ErrorKind.INVALID_ARGUMENT))
        .contains("FORMAT");
  }

  @Test
  void totalsAreTheLastRow() {
    Answer answer = client().query("select id, sum(v) from t group by id with totals order by id");
    assertThat(answer.body()).isEqualTo("id,sum(v)\n1,1\n2,2\n0,3");
    assertThat(answer.status()).contains("totals");
  }

  @Test
  void anErrorAfterTheFirstRowsFailsTheCall() {
    assertThat(
            client()
                .query(
                    "select repeat('x', 200000 + throwIf(number = 30, 'late')) from numbers(40) settings max_block_size = 1")
                .error(ErrorKind.QUERY_FAILED))
        .contains("late", "[395 ")
        .doesNotContain("xxx");
  }

  @Test
  void anEndlessReadIsEndedAtTheCapAndTheNextStatementRuns() {
    try (McpClient client = inProcess(urlOf("readonly1"))) {
      // A megabyte comes at once, and then nothing, so the server never notices a closed socket.
      assertThat(
              client
                  .query(
                      "select number from system.numbers where number < 500000 + 0 * number * (0.061) limit 900000; select 2 as b")
                  .blocks())
          .satisfiesExactly(
              a -> assertThat(a).contains("more rows exist"),
              b -> assertThat(b).startsWith("b\n2\n"));
      await().until(() -> database().slowReadsRunning().orElseThrow() == 0);
    }
  }

  @Test
  void aFunctionThatRunsAProgramOrHidesARefusedCallIsRefusedUnlessTheOperatorNamesIt() {
    String f = "f" + ProcessHandle.current().pid();
    client().query("select countIf(id > 0) from t").ok();
    database()
        .execute(
            database().url(),
            "create function " + f + "_plain as (x) -> x + 1",
            "create function " + f + "_file as (x) -> file(x)",
            "create function " + f + "_shout as (x) -> shout(x)");
    assertThat(client().query("select " + f + "_plain(1)").cell()).isEqualTo("2");
    for (String sql :
        List.of(
            "select shout('a')",
            "select name apply shout from people",
            "select arrayMap(shout, ['a'])",
            "select " + f + "_file('absent')",
            "select " + f + "_shout('a')")) {
      assertThat(client().query(sql).error(ErrorKind.REFUSED)).contains("DB_ALLOW_FUNCTIONS");
    }
    try (McpClient trusting =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("DB_URL", database().url(), "DB_ALLOW_FUNCTIONS", "shout"))) {
      assertThat(trusting.query("select shout('a')").cell()).isEqualTo("A");
    }
  }

  @Test
  void describeShowsKeysAndSkippingIndexesAlikeInEqualDatabasesAndToAReader() {
    String[] schema = {
      """
      create table visits (site UInt32, day Date, url Nullable(String) comment 'page', ver UInt8 default 1, next Date materialized day + 1,
        index by_url (url, ver) type bloom_filter(0.01) granularity 2, constraint positive check site > 0, projection per_day (select day, count() group by day))
      engine ReplacingMergeTree(ver) partition by toYYYYMM(day) primary key site order by (site, day) ttl day + interval 1 year
      settings deduplicate_merge_projection_mode = 'drop'""",
      "create table sites (site UInt32) engine Memory",
      "create materialized view seen to sites as select site from visits",
      "create materialized view days engine Memory as select day from visits"
    };
    List<String> tables = List.of("visits", "seen");
    try (McpClient admin = inProcess(database().fresh(schema));
        McpClient reader =
            inProcess(
                Urls.withLogin(database().fresh(schema), "reader", TestDatabase.READER_PASSWORD))) {
      String described = admin.call("describe_table", "tables", tables).ok();
      assertThat(described)
          .contains(
              "url Nullable(String) -- page",
              "ver UInt8 not null default 1",
              "materialized day + 1",
              "index by_url (url, ver) using bloom_filter(0.01) granularity 2",
              "check site > 0",
              "engine: ReplacingMergeTree(ver)\n",
              "sorting key: site, day",
              "primary key (not unique): site",
              "partition key: toYYYYMM(day)",
              "ttl: day + toIntervalYear(1)\n",
              "projection: per_day ( SELECT day, count() GROUP BY day )",
              "writes to: sites",
              "definition: SELECT site FROM visits")
          .doesNotContain("primary key (site");
      assertThat(
              reader
                  .call("describe_table", "tables", tables)
                  .ok()
                  .replace(
                      " · row policies not checked: this account lacks the right to read them", "")
                  .replaceAll("test_\\w+", ""))
          .isEqualTo(described.replaceAll("test_\\w+", ""));
      assertThat(admin.call("list_tables").rows())
          .extracting(row -> row.get(0))
          .containsExactly("days", "seen", "sites", "visits");
      assertThat(admin.call("describe_table", "tables", "system.one").ok()).contains("dummy UInt8");
    }
  }

  @Test
  void anyDatabaseNameIsReachedAndAWrongOneIsNamed() {
    String name = "订单 &readonly=0#" + ProcessHandle.current().pid();
    database().execute(database().url(), "create database `" + name + "`");
    assertThat(
            client()
                .call("run_query", "query", "select currentDatabase()", "database", name)
                .cell())
        .isEqualTo(name);
    String real = Urls.target(database().url()).database();
    assertThat(
            client().call("use_database", "database", real + "x").error(ErrorKind.CANNOT_CONNECT))
        .contains("Closest: " + real);
  }

  @Test
  void aPlanFlagsOnlyAFilterThatMissesTheSortingKeyAndAJoinWithoutACondition() {
    assertThat(
            client()
                .call(
                    "explain_query",
                    "query",
                    "select * from big where label = 'x'",
                    "analyze",
                    true)
                .ok())
        .contains("the filter on big misses", "sorting key (id)", "actual 0");
    for (String sql :
        List.of(
            "select * from big prewhere label = 'x'",
            "select label from big where label = 'x'",
            "select * from big b join t on t.id = b.id where label = 'x'")) {
      assertThat(client().call("explain_query", "query", sql).ok())
          .as(sql)
          .contains("the filter on big misses");
    }
    assertThat(client().call("explain_query", "query", "select count() from big a, big b").ok())
        .contains("a join with no condition");
    for (String sql :
        List.of(
            "select * from big where id = 5",
            "select * from big where id > 5",
            "select label from big group by label having count() > 1",
            "select * from big b join t on t.id = b.id",
            "select * from people where name = 'Ada'")) {
      assertThat(client().call("explain_query", "query", sql).status())
          .as(sql)
          .startsWith("no problem found");
    }
  }

  @Test
  void pilingPartsAndAFailingMutationAreNamedInOneShortCall() {
    String url =
        database()
            .fresh(
                "create table piled (n Int32) engine MergeTree order by n settings parts_to_throw_insert = 6",
                "system stop merges piled",
                "insert into piled select number from numbers(4) settings max_block_size = 1, min_insert_block_size_rows = 1",
                "create table stuck (s String, n Int32) engine MergeTree order by tuple()",
                "insert into stuck values ('x', 1)",
                "alter table stuck update n = toInt32(s) where 1 settings mutations_sync = 0");
    await()
        .until(
            () ->
                !database()
                    .cells(
                        url,
                        "select 1 from system.mutations where database = currentDatabase() and latest_fail_reason != ''")
                    .isEmpty());
    try (McpClient client = inProcess(url)) {
      Answer answer = client.call("diagnose");
      assertThat(answer.ok())
          .contains("CRITICAL: parts in piled: 4 of 6", "CRITICAL: mutation on stuck");
      assertThat(answer.bytes()).isLessThan(2000);
      database()
          .execute(
              url,
              answer
                  .text()
                  .lines()
                  .filter(line -> line.startsWith("KILL MUTATION"))
                  .findFirst()
                  .orElseThrow());
      assertThat(client.call("diagnose", "topic", "storage").ok()).doesNotContain("mutation on");
    }
  }

  @Test
  void slowAndRunningQueriesAreNamedAndAMissingGrantIsSpeltOut() {
    database().cells(database().url(), "select sleep(1.1), min(name) from people");
    await()
        .untilAsserted(
            () -> {
              database().execute(database().url(), "system flush logs");
              assertThat(client().call("diagnose", "topic", "slow_queries").ok())
                  .containsPattern("in the last 24 h(?s:.*)query_id=\\d+: select sleep\\(1.1\\)");
            });
    long id = client().send(database().slowRead().orElseThrow());
    await()
        .untilAsserted(
            () ->
                assertThat(client().call("diagnose", "topic", "activity").ok())
                    .contains("sleepEachRow"));
    client().cancel(id);
    await().until(() -> database().slowReadsRunning().orElseThrow() == 0);
    try (McpClient reader = inProcess(urlOf("reader"))) {
      assertThat(reader.call("diagnose", "topic", "slow_queries").ok())
          .contains("NOT CHECKED", "GRANT SELECT ON system.query_log TO reader;");
    }
  }

  @Test
  void anAccountsExcessRightsAreKnown() {
    assertThat(accountOf("default"))
        .matches(Account::superuser)
        .satisfies(account -> assertThat(account.excessRights()).isNotEmpty());
    Account reader = accountOf("reader");
    assertThat(reader.superuser()).isFalse();
    assertThat(reader.excessRights()).isEmpty();
    assertThat(reader.unchecked()).isEmpty();
  }

  @Test
  void anAccountThatSeesSecretsIsKnownAndTheAdvisedOneReadsRowPolicies() {
    assertThat(accountOf("keyholder").credentialStores()).containsExactly("named collections");
    assertThat(accountOf("reader").cautions()).anyMatch(line -> line.startsWith("not checked"));
    Account advised = accountOf("advised");
    assertThat(advised.leastPrivilege()).contains("GRANT SHOW ROW POLICIES ON *.* TO");
    assertThat(advised)
        .extracting(Account::credentialStores, Account::excessRights, Account::cautions)
        .containsOnly(List.of());
  }

  private Account accountOf(String user) {
    try (DatabaseDriver driver =
        new ClickhouseEngine().open(Urls.target(urlOf(user)), Calls.settings())) {
      return driver.account(Calls.started());
    }
  }

  @Test
  void tlsIsVerified() throws IOException, GeneralSecurityException {
    TestAuthority authority = TestAuthority.get();
    try (TlsFront front =
        new TlsFront(authority, Urls.target(database().url()).endpoints().get(0))) {
      String url = Urls.withAddress(database().url(), front.address());
      authority.assertVerifiedAt(url);
      try (McpClient client = inProcess(url + "?sslmode=require")) {
        assertThat(client.query("select * from big limit 900000; select 2 as b").blocks().get(1))
            .startsWith("b\n2\n");
      }
    }
  }

  @Test
  void aRestartIsSurvived() {
    try (LocalServer server = new LocalServer("clickhouse");
        McpClient client = inProcess(server.url())) {
      client.query("select 1").ok();
      server.restart();
      assertThat(client.query("select 2").cell()).isEqualTo("2");
    }
  }

  @Test
  void theTotalsOfALoneTextColumnAreMarkedAndAnEmptyStringStaysARow() {
    Answer answer =
        client()
            .query(
                "select max(s) from (select number as k, if(number = 1, '', toString(number)) as s from numbers(3)) group by k with totals order by k");
    assertThat(answer.rows())
        .containsExactly(List.of("0"), List.of(""), List.of("2"), List.of("2"));
    assertThat(answer.status()).startsWith("4 rows").contains("the last row holds the totals");
  }

  @Test
  void aViewThatReachesAProgramIsRefusedWithItsChain() {
    String url =
        database()
            .fresh(
                "create view loud as select shout('a') as s",
                "create view outside as select s from loud",
                "create view plain as select upper('a') as s");
    try (McpClient client = McpClient.on(url)) {
      for (Request request :
          List.of(
              Request.query("select 'A' in outside"),
              Request.of("sample_table", "table", "outside"),
              Request.of("explain_query", "query", "select * from plain, outside"))) {
        assertThat(client.call(request).error(ErrorKind.REFUSED))
            .contains(".outside → view ", ".loud → function shout runs a program");
      }
      assertThat(client.query("select * from plain").cell()).isEqualTo("A");
    }
  }

  @Test
  void aRowPolicyIsNamedInTheStatusLineAndByDoctor() {
    String url = Urls.withDatabase(urlOf("filtered"), "default");
    database()
        .execute(
            Urls.withDatabase(database().url(), "default"),
            "create or replace table tenants engine Memory as select number as n from numbers(10)");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.query("select count() from tenants").ok())
          .contains("\n3\n", "row security filters default.tenants");
    }
    assertThat(client().query("select count() from default.tenants").ok())
        .contains("\n10\n")
        .doesNotContain("row security");
    assertThat(Run.jar(Map.of("DB_URL", url), "doctor").out())
        .contains("row security filters these tables", "default.tenants");
  }

  @Test
  void aSettingInFrontAndALowerLimitHoldForTheirCallAlone() {
    assertThat(client().query("set session_timezone = 'Asia/Tokyo'; select toDateTime(0)").cell())
        .isEqualTo("1970-01-01 09:00:00");
    assertThat(client().query("select toDateTime(0)").cell()).isEqualTo("1970-01-01 00:00:00");
    client().query("set readonly = 0; select 1").error(ErrorKind.REFUSED);
    assertThat(
            client()
                .query("select sum(id) from big settings max_rows_to_read = 10")
                .error(ErrorKind.QUERY_FAILED))
        .contains("TOO_MANY_ROWS");
    try (McpClient constrained = McpClient.on(urlOf("constrained"))) {
      assertThat(
              constrained
                  .query("select 1 settings max_rows_to_read = 200000")
                  .error(ErrorKind.REFUSED))
          .contains("100000");
    }
  }

  @Test
  void aRareValueGetsASkippingIndexThatThePlanThenUses() {
    String url =
        database()
            .fresh(
                "create table hit (id UInt32, visitor String) engine MergeTree order by id settings index_granularity = 1024",
                "insert into hit select number, toString(number) from numbers(50000)");
    try (McpClient client = McpClient.on(url)) {
      List<String> advised =
          Advised.statements(
              client
                  .call(
                      "explain_query",
                      "query",
                      "alter table hit delete where visitor = {visitor:String}")
                  .ok());
      assertThat(advised).hasSize(2);
      database()
          .execute(
              url, advised.get(0), advised.get(1).replace(";", " settings mutations_sync = 1"));
      assertThat(
              client.call("explain_query", "query", "select * from hit where visitor = '7'").ok())
          .contains("using hit_visitor_idx", "no problem found");
    }
  }

  /**
   * HTTP takes one statement at a time, and reads that go side by side are each counted here.
   * {@link ClickhouseRoundTripsIT} shows which do.
   */
  @Override
  public Map<String, Integer> moreRoundTrips() {
    return Map.of(
        "a new table",
        2,
        "a misspelt column",
        3,
        "a misspelt table",
        3,
        "its correction",
        2,
        "explain_query",
        4,
        "find_joins",
        5,
        "three statements",
        4);
  }

  @Override
  public String[] roundTripTables() {
    return Stream.of(RoundTripContract.super.roundTripTables())
        .map(sql -> sql.replace(" primary key", "") + " engine = MergeTree order by id")
        .toArray(String[]::new);
  }
}
