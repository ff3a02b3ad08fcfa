package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import mcpdb.config.TestEnvironment;
import mcpdb.contract.Contract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** What a statement reaches on MySQL and MariaDB, and what it leaves behind. */
interface DefaultsContract extends Contract {
  @Override
  MysqlDatabase database();

  private static McpClient start(String url, String... settings) {
    return McpClient.start(
        McpClient.Mode.IN_PROCESS, TestEnvironment.of(Map.of("DB_URL", url), settings));
  }

  /** The URL of a new account with these rights on the URL's database. */
  private String account(String url, String rights, String options) {
    String name = Urls.target(url).database();
    String user = "u" + Integer.toHexString((name + rights).hashCode());
    database()
        .execute(
            url,
            "create user " + user + " identified by 'Passw0rd-1' " + options,
            "grant " + rights + " on " + name + ".* to " + user);
    return Urls.withLogin(url, user, "Passw0rd-1");
  }

  @Test
  default void aViewOverADefinersFunctionWithEffectsIsRefusedByEveryTool() {
    String url =
        database()
            .fresh(
                "create table t (id int)",
                "create function raises() returns int deterministic begin declare a int; set a = 1, global max_connections = 88; return 1; end",
                "create function writes() returns int deterministic begin select 'it''s' into outfile 'out'; return 1; end",
                "create function calls() returns int deterministic return writes()",
                "create view raising as select raises() as a",
                "create view writing as select calls() as a",
                "create view nested as select a from t, writing",
                "create view locking as select get_lock('a', 0) as a");
    String name = Urls.target(url).database();
    try (McpClient admin = start(url);
        McpClient reader = start(account(url, "select, show view", ""))) {
      for (String view : List.of("raising", "nested", "locking")) {
        for (McpClient client : List.of(admin, reader)) {
          for (Request request :
              List.of(
                  Request.query("select * from (t, " + view + ")"),
                  Request.query("select * from t use index for order by (), " + view),
                  Request.of("sample_table", "table", view),
                  Request.of("explain_query", "query", "select * from " + view))) {
            assertThat(client.call(request).error(ErrorKind.REFUSED))
                .contains("the view " + name + "." + view + " → ");
          }
        }
      }
      assertThat(admin.query("select * from nested").error(ErrorKind.REFUSED))
          .contains(
              ".writing → function " + name + ".calls → function " + name + ".writes", "OUTFILE");
      assertThat(reader.query("select * from raising").error(ErrorKind.REFUSED))
          .contains("cannot read", "doctor");
    }
    assertThat(database().cells(url, "select @@max_connections")).doesNotContain("88");
  }

  @Test
  default void aViewWhoseDefinitionIsHiddenRunsAndLeavesNothingBehind() {
    String url =
        database()
            .fresh(
                "create function coarse() returns int deterministic begin set div_precision_increment = 0; signal sqlstate '45000'; return 1; end",
                "create view failing as select coarse()",
                "create view locking as select get_lock(database(), 0) as got");
    try (McpClient client = start(account(url, "select", ""))) {
      assertThat(client.query("select * from locking").cell()).isEqualTo("1");
      await().until(() -> database().cells(url, "select is_free_lock(database())").contains("1"));
      client.query("select * from failing").error(ErrorKind.QUERY_FAILED);
      assertThat(client.query("select 2/3").cell()).isEqualTo("0.6667");
    }
  }

  @Test
  default void functionsThatOnlyComputeAndReadRun() {
    Needs.version(database().url(), "MySQL 8.0", "WITH");

    String url =
        database()
            .fresh(
                "create table t (id int, start int)",
                "insert into t values (1, 2)",
                "create function twice(n int) returns int no sql return 2 * n",
                "create function label(n decimal(5, 2)) returns varchar(20) character set utf8mb4 reads sql data begin declare a, b int default 0; declare continue handler for not found set b = 1;"
                    + " select max(start) into a from t; while b < 2 do set b = b + 1, n = n + twice(a); end while; if n < 0 then signal sqlstate '45000' set message_text = 'x'; end if; return replace(concat('it''s; delete ', n), '.', ','); end",
                "create view labels as with one (n) as (select 1) select label(n) from one");
    try (McpClient client = start(url)) {
      assertThat(client.query("select twice(2), sys.format_bytes(1000), l.* from labels l").rows())
          .containsExactly(List.of("4", "1000 bytes", "it's; delete 9,00"));
    }
  }

  @Test
  default void behindAProxyThatDropsReadOnlyModeNothingIsWritten() throws IOException {
    String url =
        database()
            .fresh(
                "create table t (id int)",
                "create function inserts() returns int deterministic begin insert into t values (1); return 1; end",
                "create view v as select inserts()");
    String reader = account(url, "select", "");
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(url).endpoints().get(0))) {
      String through = Urls.withAddress(reader, proxy.address()) + "?sslmode=disable";
      proxy.rewrite(sent -> sent.replace("READ, READ ONLY", "READ           "));
      try (McpClient client = start(through)) {
        assertThat(client.query("select * from v").error(ErrorKind.QUERY_FAILED))
            .contains("[1792]");
      }
      proxy.rewrite(
          sent ->
              sent.replace("READ, READ ONLY", "READ           ")
                  .replace("TION READ ONLY", "TION          ")
                  .replace("_time=30", "_time=00"));
      try (McpClient client = start(through)) {
        assertThat(client.query("select * from v").error(ErrorKind.REFUSED))
            .contains("read-only mode does not hold");
        assertThat(client.query("select count(*) from t").cell()).isEqualTo("0");
      }
      assertThat(Run.jar(Map.of("DB_URL", through), "doctor").out())
          .contains("read-only mode does not hold", "does not keep the time limit");
    }
  }

  @Test
  default void theServerEndsTheTransactionOfAClientThatHasGoneSilent() throws IOException {
    String url = database().fresh("create table t (id int)", "insert into t values (1)");
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(url).endpoints().get(0));
        McpClient client =
            start(Urls.withAddress(url, proxy.address()), "DB_QUERY_TIMEOUT_MS", "2500")) {
      proxy.keepServerSideOpen();
      client.send(Request.query("select sleep(1) from t; select 2"));
      await()
          .pollInterval(Duration.ofMillis(20))
          .until(
              () ->
                  !database()
                      .cells(
                          url,
                          "select 1 from information_schema.processlist where db = database() and state = 'User sleep'")
                      .isEmpty());
      proxy.swallow();
      database().execute(url, "set lock_wait_timeout = 10", "alter table t add v int");
      assertThat(database().cells(url, "select v from t")).hasSize(1);
    }
  }

  @Test
  default void withoutASecondConnectionACancelledStatementEndsAtTheTimeLimit() {
    String url = database().fresh();
    String running =
        "select 1 from information_schema.processlist where db = database() and info like 'select bench%'";
    try (McpClient client =
        start(
            account(url, "select", "with max_user_connections 1"), "DB_QUERY_TIMEOUT_MS", "3000")) {
      long id = client.send(Request.query("select benchmark(100000000000, sha2('a', 256))"));
      await().until(() -> !database().cells(url, running).isEmpty());
      client.cancel(id);
      await().atMost(Duration.ofSeconds(5)).until(() -> database().cells(url, running).isEmpty());
    }
  }

  @Test
  default void preamblesAndHintsHoldForTheirCallAlone() {
    String probe = "select from_unixtime(0), @@group_concat_max_len, @day";
    try (McpClient client = start(database().url())) {
      List<List<String>> usual = client.query(probe).rows();
      assertThat(
              client
                  .query(
                      "SET time_zone = '+09:00', SESSION group_concat_max_len = 99999; set @day := '2024-01-01'; "
                          + probe)
                  .rows())
          .containsExactly(List.of("1970-01-01 09:00:00", "99999", "2024-01-01"));
      assertThat(client.query(probe).rows()).isEqualTo(usual);
      assertThat(
              client
                  .query("select /*+ MAX_EXECUTION_TIME(300) */ sleep(20)")
                  .error(ErrorKind.TIMED_OUT))
          .contains("300 ms");
      assertThat(client.query("select /*+ MAX_EXECUTION_TIME(99000) */ 1").error(ErrorKind.REFUSED))
          .contains("30000 ms");
      assertThat(
              client
                  .query(
                      "select /*+ SET_VAR(group_concat_max_len = 99999) */ name from people where id = 1\\G")
                  .cell())
          .isEqualTo("Ada");
      assertThat(client.query("checksum table people").rows().get(0).get(1)).matches("\\d+");
    }
  }

  @Test
  default void aMissingRightToExecuteIsExplained() {
    String url =
        database()
            .fresh(
                "create function f() returns int deterministic return 1",
                "create view v as select f() as answer",
                "create view plain as select 1 as answer");
    try (McpClient client =
        start(account(url, "select, show view", ""), "DB_ALLOW_FUNCTIONS", "f")) {
      assertThat(client.query("select f()").error(ErrorKind.QUERY_FAILED))
          .contains("GRANT EXECUTE ON FUNCTION " + Urls.target(url).database() + ".f TO");
      assertThat(client.call("describe_table", "tables", "v").ok())
          .containsAnyOf("answer int", "GRANT EXECUTE ON FUNCTION");
      assertThat(client.call("describe_table", "tables", "plain").ok())
          .doesNotContain("no columns");
    }
  }

  @Test
  default void noCallSetsTheLastInsertIdForTheNext() {
    String url = database().fresh("create view v as select last_insert_id(5) as a");
    try (McpClient client = start(url)) {
      for (String sql :
          List.of("select last_insert_id(5)", "select `LAST_INSERT_ID` (5)", "select * from v")) {
        assertThat(client.query(sql).error(ErrorKind.REFUSED))
            .contains("LAST_INSERT_ID with an argument");
      }
      assertThat(client.query("select last_insert_id()").cell()).isEqualTo("0");
      assertThat(client.query("call p()").error(ErrorKind.REFUSED))
          .contains("describe_table")
          .doesNotContain("sp_help");
    }
  }
}
