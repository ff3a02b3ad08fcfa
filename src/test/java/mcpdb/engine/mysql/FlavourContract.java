package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mcpdb.contract.EngineContract;
import mcpdb.contract.LexerAgreementContract;
import mcpdb.contract.LockContract;
import mcpdb.contract.RoundTripContract;
import mcpdb.contract.SchemaContract;
import mcpdb.contract.SqlContract;
import mcpdb.contract.WorkloadContract;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.SqlDriver;
import mcpdb.format.Results;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on MySQL and MariaDB alike. */
abstract class FlavourContract extends EngineContract
    implements SqlContract,
        RoundTripContract,
        SchemaContract,
        WorkloadContract,
        LockContract,
        LexerAgreementContract,
        DiagnosisContract,
        DefaultsContract {
  @Override
  public abstract MysqlDatabase database();

  @Override
  public String chinookFile() {
    return "Chinook_MySql.sql";
  }

  @Override
  public String refreshStatistics(String table) {
    return "analyze table " + table;
  }

  @Override
  public String ownSessionId() {
    return "select connection_id()";
  }

  @Override
  public void underEachQuotingMode(Consumer<String> test) {
    String url = database().url();
    String usual = database().cells(url, "select @@global.sql_mode").get(0);
    try {
      for (String mode :
          List.of(usual, "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI,NO_BACKSLASH_ESCAPES")) {
        database().execute(url, "set global sql_mode = '" + mode + "'");
        test.accept(url);
      }
    } finally {
      database().execute(url, "set global sql_mode = '" + usual + "'");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update t set v = 0",
        "truncate t",
        "create table t2 (a int)",
        "drop table t",
        "alter table t add w int",
        "create temporary table t3 (a int)"
      })
  void theServerItselfAndNotTheDriversCheckStopsAWrite(String sql) throws SQLException {
    try (Connection connection =
            new MysqlConnector(Urls.target(database().url()), Calls.settings())
                .open()
                .connection();
        Statement statement = connection.createStatement()) {
      assertThat(connection.isReadOnly()).as("the driver's own check").isFalse();
      assertThatThrownBy(() -> statement.execute(sql))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1792));
    }
  }

  @Test
  void whatAFunctionInsideAViewUnlocksIsLockedAgainForTheNextStatement() {
    boolean mysql = database().name().equals("mysql");
    String limit = mysql ? "max_execution_time" : "max_statement_time";
    String settings =
        "select @@"
            + (mysql ? "transaction_read_only" : "tx_read_only")
            + ", @@"
            + limit
            + ", @@lock_wait_timeout, @@sql_select_limit, @@sql_mode, @@character_set_client";
    String url =
        database()
            .fresh(
                "create function lift(fail int) returns int deterministic begin set session transaction read write; set "
                    + limit
                    + " = 0, lock_wait_timeout = 999, sql_select_limit = 7, character_set_client = gbk; if fail then signal sqlstate '45000'; end if; return 1; end",
                "create view quiet as select lift(0)",
                "create view failing as select lift(1)");
    try (McpClient client =
        McpClient.start(McpClient.Mode.JAR, Map.of("DB_URL", url, "DB_ALLOW_FUNCTIONS", "lift"))) {
      String locked = client.query(settings).ok();
      assertThat(locked).contains("\n1,30");
      client.query("select * from quiet").ok();
      assertThat(client.query(settings).ok()).isEqualTo(locked);
      client.query("select * from failing").error(ErrorKind.QUERY_FAILED);
      assertThat(client.query(settings).ok()).isEqualTo(locked);
      assertThat(client.query("select * from quiet; " + settings).blocks().get(1))
          .isEqualTo(locked);
    }
  }

  @Test
  void aWarmReadIsOneStatementAtTheServer() {
    Needs.version(database().url(), "MySQL 8.0", "ROW_NUMBER");

    String counted =
        "select variable_value from "
            + (database().name().equals("mysql") ? "performance" : "information")
            + "_schema.session_status where variable_name = 'Questions'";
    try (McpClient client = McpClient.on(database().url())) {
      String read =
          "select count(*), max(lower(name)), cast(1 as decimal(5, 2)), row_number() over (order by 1 + 1) from people where exists (select 1)";
      client.query(read + " or exists (select 1 from big)").ok();
      client.query(counted).ok();
      int before = Integer.parseInt(client.query(counted).cell());
      client.query(read).ok();
      client.call(database().bigRead()).ok();
      client.query("select * from big limit 500000").ok();
      assertThat(Integer.parseInt(client.query(counted).cell()) - before).isEqualTo(4);
    }
  }

  @Test
  void aStoredFunctionWithEffectsIsRefusedFromTheMomentItExistsUnlessTheOperatorNamesIt() {
    String url = database().fresh();
    String name = Urls.target(url).database();
    try (McpClient client = McpClient.on(url);
        McpClient trusting =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", url, "DB_ALLOW_FUNCTIONS", name + ".F"))) {
      if (!Needs.isBefore(url, "MySQL 8.0")) {
        assertThat(client.query("with f (a) as (select 7) select a from f").cell()).isEqualTo("7");
      }
      assertThat(client.query("select f(1)").error(ErrorKind.QUERY_FAILED))
          .contains("does not exist");
      assertThat(client.query("select ``(1)").error(ErrorKind.QUERY_FAILED))
          .contains("Incorrect routine name");
      database()
          .execute(
              url,
              "create function f(a int) returns int deterministic begin set sort_buffer_size = default; return 7; end",
              "create function `sum`(a int) returns int deterministic begin set sort_buffer_size = default; return 7; end");
      for (String sql :
          List.of(
              "select f(1)",
              "select F (1)",
              "select `sum`(1)",
              "select sum (1)",
              "select súm(1)",
              "select 1; select " + name + ".f(1)",
              "show tables where f(1)")) {
        assertThat(client.query(sql).error(ErrorKind.REFUSED))
            .as(sql)
            .contains("changes a setting", "DB_ALLOW_FUNCTIONS");
      }
      client.call("explain_query", "query", "select f(1)").error(ErrorKind.REFUSED);
      assertThat(
              client
                  .query(
                      "select sum(1), bit_count (3), quote(\"f(1)\"), cast('2024-03-01' as datetime(1)), 1 = any (select 1)")
                  .rows())
          .containsExactly(List.of("1", "2", "'f(1)'", "2024-03-01 00:00:00.0", "1"));
      assertThat(trusting.query("select f(1) + " + name + ".f(1)").cell()).isEqualTo("14");
    }
  }

  @Test
  void noNameThatSkipsTheCatalogCanReachAStoredFunction() throws SQLException {
    Set<String> lookedUp =
        Needs.isBefore(database().url(), "MySQL 8.0.31")
            ? SqlSyntax.wordSet(MysqlSyntax.RECENT_WORDS)
            : Set.of();
    List<String> starts =
        Stream.concat(
                SqlSyntax.words(MysqlSyntax.BUILT_INS).stream(),
                SqlSyntax.words(MysqlSyntax.KEYWORDS).stream().map(word -> word + " "))
            .filter(start -> !lookedUp.contains(start.strip()))
            .toList();
    // A name that is not built in must show, or the server's message is not being recognised.
    String control = "not_built_in";
    List<String> reaching = new ArrayList<>();
    try (Connection connection = database().connect(database().url());
        Statement statement = connection.createStatement()) {
      for (String start : Stream.concat(starts.stream(), Stream.of(control)).toList()) {
        for (String arguments : List.of("()", "(1)", "(1, 1)", "(1, 1, 1)", "(1, 1, 1, 1, 1)")) {
          try {
            statement.execute("select " + start + arguments + " from t where false");
          } catch (SQLException e) {
            if (e.getMessage().matches("FUNCTION .* does not exist.*")) {
              reaching.add(start + arguments);
            }
          }
        }
      }
    }
    assertThat(reaching).isNotEmpty().allMatch(call -> call.startsWith(control));
  }

  @ParameterizedTest
  @ValueSource(strings = {" limit 900000", " limit 5, 900000", " limit 900000 offset 5"})
  void aLargeLimitOfTheStatementsOwnDoesNotMakeItReadOn(String limit) {
    Answer answer = client().query(database().failsIfReadToTheEnd() + limit);
    assertThat(answer.rows()).hasSize(100);
    assertThat(answer.cell()).isEqualTo(limit.contains("5") ? "6" : "1");
  }

  @Test
  void anEndlessResultIsStoppedAtTheServerAndTheNextStatementStillRuns() {
    assertThat(
            client()
                .query(
                    "(select a.id from big a, big b limit 1000000000000); select name from people")
                .blocks())
        .satisfiesExactly(
            a -> assertThat(a).contains("100 rows", "more rows exist"),
            b -> assertThat(b).contains("Ada"));
  }

  @Test
  void aProfileDrawsFromAcrossALargeTable() {
    assertThat(client().call("sample_table", "table", "big", "profile", true).rows().get(0))
        .startsWith("id", "0%", "10000", "1", "950500");
  }

  @Test
  void storedValuesComeBackAsTheServerPrintsThem() {
    String url =
        database()
            .fresh(
                "set sql_mode = ''",
                "create table v (a date, b datetime, c bit(10), d bigint unsigned, e float, f double, g time(1), h year, i tinyint(1), j json, k geometry, l binary(3), m varchar(5) character set latin1, n int(4) zerofill, o enum('x'), p varchar(5) collate utf8mb4_bin)",
                "insert into v values ('0000-00-00', '2024-00-10 00:00:00', 513, 18446744073709551615, 0.1, 1e100, '100:02:03.5', 2024, 5, '{\"n\": 9007199254740993}', point(1, 2), 'a', 'é', 7, 'x', 'ü')");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.query("select * from v").rows().get(0))
          .containsExactly(
              "0000-00-00",
              "2024-00-10 00:00:00",
              "0x0201",
              "18446744073709551615",
              "0.1",
              "1e100",
              "100:02:03.5",
              "2024",
              "5",
              "{\"n\": 9007199254740993}",
              "0x000000000101000000000000000000f03f0000000000000040",
              "0x610000",
              "é",
              "0007",
              "x",
              "ü");
      Answer cast = client.query("select cast('12abc' as signed)");
      assertThat(cast.cell()).isEqualTo("12");
      assertThat(cast.status()).contains("Truncated incorrect INTEGER value: '12abc'");
    }
  }

  @Test
  void whatTheTimeLimitCutsShortIsNeverAnAnswer() {
    MysqlEngine engine = new MysqlEngine();
    Limits limits = Limits.DEFAULT.withQueryTimeout(300);
    // No watchdog runs here, so the server alone ends these.
    try (DatabaseDriver driver = engine.open(Urls.target(database().url()), Calls.settings())) {
      for (String sql :
          List.of("select sleep(60)", "select benchmark(100000000000, sha2('a', 256))")) {
        Lease call = Calls.unwatched(limits);
        assertThatThrownBy(
                () -> ((SqlDriver) driver).query(call, sql, new Results(100, 1000, "")::next))
            .isInstanceOfSatisfying(
                ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.TIMED_OUT));
      }
    }
  }

  @Test
  void statementsOfOneCallShareASnapshotAndLeaveNoLock() {
    String url = database().fresh("create table c (n int)");
    try (McpClient client = McpClient.on(url)) {
      long id =
          client.send(
              Request.query(
                  "select count(*) from c; select sleep(2); select count(*) as n from c"));
      await()
          .until(
              () ->
                  !database()
                      .cells(
                          url,
                          "select 1 from information_schema.processlist where db = database() and state = 'User sleep'")
                      .isEmpty());
      database().execute(url, "insert into c values (1)");
      assertThat(client.answer(id).blocks().get(2)).startsWith("n\n0\n");
      assertThat(
              client.query("select * from c; select nothing from c").error(ErrorKind.QUERY_FAILED))
          .contains("statement 2 of 2");
      database().execute(url, "set lock_wait_timeout = 1", "drop table c");
    }
  }

  @Test
  void describeShowsDefaultsKeysChecksViewsAndOtherDatabases() {
    Needs.version(database().url(), "MySQL 8.0.16", "CHECK");

    String url =
        database()
            .fresh(
                """
        create table `Event` (id bigint unsigned auto_increment primary key, mood enum('ok', 'it''s bad') default 'ok', empty_text varchar(5) not null default '',
          code varchar(9) collate utf8mb4_bin comment '代码', note text, price decimal(10, 2), twice decimal(11, 2) as (price * 2), check (price > 0), key by_note (price, note(20)));
        create table parts (id int) partition by hash (id) partitions 2;
        create view v as select id from `Event`""");
    String other = Urls.target(database().url()).database();
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("list_tables").rows())
          .extracting(row -> row.get(0))
          .containsExactly("Event", "parts", "v");
      assertThat(
              client
                  .call(
                      "describe_table",
                      "tables",
                      List.of("event", "parts", "v", other + ".user_info"))
                  .ok())
          .contains(
              "unsigned not null auto_increment",
              "enum('ok','it''s bad') default 'ok'\n",
              "empty_text varchar(5) not null default ''\n",
              "code varchar(9) collate utf8mb4_bin -- 代码",
              "  note text\n",
              "virtual generated as ",
              "check (`price` > 0)",
              "index by_note (price, note) prefix note(20)",
              "partitioned by: HASH (`id`)",
              "definition: select `Event`.`id` AS `id` from `Event`",
              "foreign key (person_id) -> " + other + ".people(id) on delete cascade");
      assertThat(
              client
                  .call("use_database", "database", other + "?x=/")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("does not exist", "Closest: " + other);
    }
    try (McpClient reader =
        McpClient.on(Urls.withDatabase(database().readerUrl().orElseThrow(), ""))) {
      assertThat(reader.call("describe_table", "tables", "user_info").ok())
          .contains("foreign key (person_id) -> " + other + ".people(id)");
    }
  }

  @Test
  void theLeastPrivilegeAccountHasNoExcessAndLeavesNothingUnchecked() {
    Account admin = account(database().url());
    assertThat(admin.superuser()).isTrue();
    assertThat(admin.excessRights()).isNotEmpty();
    String user = "least_" + ProcessHandle.current().pid();
    database()
        .execute(
            database().url(),
            admin
                .leastPrivilege()
                .replace("mcp_reader", user)
                .replace("<choose one>", "Passw0rd-2"));
    String url = Urls.withLogin(database().url(), user, "Passw0rd-2");
    assertThat(account(url))
        .extracting(Account::superuser, Account::excessRights)
        .containsExactly(false, List.of());
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
      assertThat(client.call("describe_table", "tables", "user_info").ok())
          .contains("on delete cascade");
    }
    assertThat(account(url).credentialStores()).isEmpty();
    database().execute(database().url(), "grant select (User, Host) on mysql.user to " + user);
    assertThat(account(url).credentialStores()).isEmpty();
    database().execute(database().url(), "grant select on *.* to " + user);
    assertThat(account(url).credentialStores()).contains("mysql.user", "mysql.servers");
    assertThat(Run.jar(Map.of("DB_URL", url), "doctor", "--strict").status()).isEqualTo(3);
  }

  private static Account account(String url) {
    try (DatabaseDriver driver = new MysqlEngine().open(Urls.target(url), Calls.settings())) {
      return driver.account(Calls.started());
    }
  }

  /** One server of its own, since starting one takes seconds. */
  @Test
  void aServerWithTlsOddModesAndNoPerformanceSchemaIsReadDiagnosedAndSurvivesARestart()
      throws Exception {
    Needs.version(database().url(), "MySQL 8.0.23", "CHANGE REPLICATION SOURCE");

    TestAuthority authority = TestAuthority.get();
    try (LocalServer server =
            new LocalServer(
                database().name(),
                "--ssl-cert=" + authority.certificate(),
                "--ssl-key=" + authority.key(),
                "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES",
                "--autocommit=0",
                "--performance-schema=OFF");
        McpClient client = McpClient.on(server.url())) {
      authority.assertVerifiedAt(server.url());
      Answer quoted = client.query("select 'it\\'s', \"a\" || 'b'");
      assertThat(quoted.rows()).containsExactly(List.of("it's", "ab"));
      assertThat(quoted.status()).contains("ANSI_QUOTES", "NO_BACKSLASH_ESCAPES");

      database()
          .execute(
              server.url(),
              "create database d",
              "create table d.`a\\'b` (id int)",
              "create table d.t (id int)");
      assertThat(client.call("describe_table", "tables", List.of("d.a\\'b")).ok())
          .contains("id int");
      assertThat(client.call("diagnose", "topic", "slow_queries").ok())
          .contains("NOT CHECKED", "performance_schema=ON");
      try (Stage stage = new Stage(database(), Urls.withDatabase(server.url(), "d"))) {
        String root = stage.hold("select * from t");
        stage.block("alter table t add w int");
        assertThat(stage.diagnosis(client, "alter table t"))
            .contains("root blocker " + root, "(holder inferred)");
      }

      database().execute(server.url(), "insert into d.t values (1)");
      try (Stage stage = new Stage(database(), Urls.withDatabase(server.url(), "d"))) {
        String root = stage.hold("update t set id = 2");
        stage.block("update t set id = 3");
        assertThat(stage.diagnosis(client, "a row lock"))
            .contains("root blocker " + root, "does not record idle sessions' last statements");
      }
      // Never started, so it connects nowhere.
      database()
          .execute(
              server.url(),
              database().name().equals("mysql")
                  ? "change replication source to source_host = '127.0.0.1', source_port = "
                      + server.port()
                  : "change master to master_host = '127.0.0.1', master_port = " + server.port());
      assertThat(client.call("diagnose").ok())
          .contains("this replica of 127.0.0.1 is not replicating");
      database().execute(server.url(), "reset replica all");

      server.restart();
      assertThat(client.query("select 2").cell()).isEqualTo("2");
    }
  }

  @Override
  public void recordStatements(String url) {
    database().execute(url, "truncate performance_schema.events_statements_summary_by_digest");
  }

  /**
   * Whether a name is a view must be known before its statement is sent, as nothing can hold a sent
   * statement back.
   */
  @Override
  public Map<String, Integer> moreRoundTrips() {
    return Map.of("a new table", 2, "a misspelt column", 3, "a misspelt table", 3);
  }

  @Test
  void eachOfSeveralStatementsGetsItsOwnWarningsAlone() {
    assertThat(
            client()
                .query("select 1 as a; select cast('x' as signed) as b; select 3 as c")
                .blocks())
        .satisfiesExactly(
            first -> assertThat(first).doesNotContain("Truncated"),
            second -> assertThat(second).contains("Truncated incorrect INTEGER value"),
            third -> assertThat(third).doesNotContain("Truncated"));
  }
}
