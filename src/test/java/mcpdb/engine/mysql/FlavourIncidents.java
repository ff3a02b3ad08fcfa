package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.contract.SqlIncidents;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Incidents on a MySQL or MariaDB server of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class FlavourIncidents {
  private final Incidents.Scene fixture = new Incidents.Scene();
  private final MysqlDatabase engine;
  private LocalServer server;
  private SqlIncidents admin;
  private Incidents incidents;

  FlavourIncidents(MysqlDatabase engine) {
    this.engine = engine;
  }

  @BeforeAll
  void start() {
    server = fixture.keep(new LocalServer(engine.name()));
    engine.execute(server.url(), "create database shop");
    admin = new SqlIncidents(engine, Urls.withDatabase(server.url(), "shop"));
    admin.run(
        "create table stock (id int primary key, n int, note varchar(40))",
        "insert into stock select n, n, concat('note ', n) from " + engine.series(30_000));
    admin.run(Incidents.advisedAccount(admin.url()).split("\n"));
    incidents = fixture.keep(new Incidents(Urls.withLogin(admin.url(), "mcp_reader", "test-pw")));
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  private Incidents.Staging setting(String name, String value) {
    return admin.until("set global " + name + " = default", "set global " + name + " = " + value);
  }

  private void endSessionsAfterwards(Incidents.Scene scene) {
    scene.afterwards(
        () ->
            await()
                .ignoreExceptions()
                .until(
                    () -> {
                      List<String> ids =
                          engine.cells(
                              admin.url(),
                              "select id from information_schema.processlist where user = 'root' and id <> connection_id()");
                      admin.run(ids.stream().map(id -> "kill " + id).toArray(String[]::new));
                      return ids.isEmpty();
                    }));
  }

  @TestFactory
  @Order(1)
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    boolean mysql = engine.name().equals("mysql");
    return Stream.of(
        incidents.healthyUnderLoad(
            worker ->
                admin.run(
                    "begin",
                    "update stock set n = n + 1 where id = 10" + worker,
                    "select * from stock where id between 5 and 50",
                    "commit")),
        incidents.incident(
            "a read-only primary",
            "CRITICAL: read_only or super_read_only is on",
            admin.until(
                "set global read_only = off",
                "set global " + (mysql ? "super_" : "") + "read_only = on")),
        incidents.incident(
            "a pile-up of one statement",
            "WARNING: 25 copies of one statement.*select sleep",
            scene -> {
              endSessionsAfterwards(scene);
              admin.hang(scene, 25, "select sleep(100)");
            }),
        incidents.incident(
            "a frequent scan",
            "WARNING: a statement reads far more.* 12 calls.* 360000 rows read, 0 rows returned.*query_id=\\w{16}: SELECT \\* FROM stock WHERE note",
            scene -> admin.repeat(12, "select * from stock where note = 'x'")),
        incidents.incident(
            "a deadlock",
            "WARNING: the latest deadlock was .* ago, on shop.stock\n  update stock",
            scene -> admin.deadlock(scene, "stock")),
        incidents.incident(
            "connections near the limit",
            "(?s)(WARNING|CRITICAL): connections: .*by user: \\d+ × root",
            scene -> {
              for (int i = 0; i < 30; i++) {
                admin.session(scene);
              }
              setting("max_connections", "38").stage(scene);
            }),
        incidents.incident(
            "a global read lock",
            "(?s)CRITICAL: 1 session waits.*flush tables with read lock",
            scene -> {
              endSessionsAfterwards(scene);
              admin.session(scene, "flush tables with read lock");
              admin.hang(scene, 1, "update stock set n = 0 where id = 3");
            }),
        incidents.incident(
            "a prepared XA transaction",
            "(?s)prepared \\d.*XA RECOVER",
            scene -> {
              admin
                  .until(
                      "xa rollback 'order-7'",
                      "xa start 'order-7'",
                      "update stock set n = 0 where id = 4",
                      "xa end 'order-7'",
                      "xa prepare 'order-7'")
                  .stage(scene);
            }),
        incidents.incident(
            "an auto-increment at its end",
            "CRITICAL: sequence tickets.id is near its end",
            admin.until(
                "drop table tickets",
                "create table tickets (id int auto_increment primary key)",
                "insert into tickets values (2147483000)")),
        incidents.incident(
            "leaked prepared statements",
            "prepared statements \\(max_prepared_stmt_count\\): 10 of 10",
            scene -> {
              setting("max_prepared_stmt_count", "10").stage(scene);
              admin.session(
                  scene,
                  IntStream.range(0, 10)
                      .mapToObj(i -> "prepare s" + i + " from 'select 1'")
                      .toArray(String[]::new));
            }),
        incidents.incident(
            "a statement that keeps failing",
            "WARNING: 12 of 12 calls .* have failed.*INSERT INTO stock",
            scene -> {
              for (int i = 0; i < 12; i++) {
                assertThatThrownBy(() -> admin.run("insert into stock (id) values (1)"))
                    .hasMessageContaining("Duplicate");
              }
            }),
        incidents.incident(
            "a stopped replica",
            "CRITICAL: this replica of 127.0.0.1 is not replicating",
            scene -> {
              // Never started, so it connects nowhere.
              admin
                  .until(
                      "reset replica all",
                      (mysql
                              ? "change replication source to source_host = '127.0.0.1', source_port = "
                              : "change master to master_host = '127.0.0.1', master_port = ")
                          + server.port())
                  .stage(scene);
              assertThat(incidents.diagnose("topic", "indexes")).contains("this is a replica");
            }),
        incidents.incident(
            "commits that are not flushed",
            "WARNING: innodb_flush_log_at_trx_commit is 0",
            setting("innodb_flush_log_at_trx_commit", "0")),
        incidents.incident(
            "the general log", "WARNING: general_log is on", setting("general_log", "on")));
  }

  @Test
  @Order(2)
  void aWindowShowsWhatIsSlowNowAndNoneOfOurOwnStatements() throws Exception {
    admin.run(
        "truncate performance_schema.events_statements_summary_by_digest",
        "select sleep(1.2) from stock where id = 1");
    incidents.diagnose();
    incidents.client().call("describe_table", "tables", "stock").ok();
    assertThat(
            incidents
                .diagnose("topic", "slow_queries")
                .lines()
                .filter(line -> line.contains("query_id=")))
        .singleElement()
        .asString()
        .containsIgnoringCase("sleep")
        .doesNotContain("WARNING");
    admin.assertWindowShowsWhatRunsNow(incidents);
  }

  @Test
  @Order(3)
  void noAdvisedDropChangesAPlan() throws SQLException {
    admin.createShelf();
    admin.run("analyze table shelf");
    assertThat(
            admin.assertDropsKeepPlans(
                incidents,
                "shelf",
                "explain format=traditional",
                List.of("type", "key", "Extra"),
                SqlIncidents.SHELF_WORKLOAD,
                () -> {}))
        .anyMatch(drop -> drop.contains("shelf_idle"))
        .anyMatch(drop -> drop.contains("shelf_twin"));
  }

  @Test
  @Order(4)
  void aTinyBufferPoolIsInTheOverview() {
    server.restart("--innodb-buffer-pool-size=6M");
    incidents.awaitInOverview("WARNING: the buffer pool .* is only \\d+ MB");
  }

  @TestFactory
  @Order(3)
  Stream<DynamicTest> adviceFitsWhereTheCauseLies() {
    boolean mysql = engine.name().equals("mysql");
    return Stream.of(
        incidents.incident(
            "a backup's flush behind a long read",
            "root blocker .*select sleep\\(99\\).*\n.* waits .*flush tables with read lock",
            scene -> {
              assumeTrue(mysql, "MariaDB's flush does not wait for reads");
              endSessionsAfterwards(scene);
              admin.hang(scene, 1, "select sleep(99) from stock where id = 1");
              incidents.awaitInOverview("running .*select sleep\\(99\\)");
              admin.hang(scene, 1, "flush tables with read lock");
              incidents.awaitInOverview("root blocker");
              assertThat(incidents.diagnose("topic", "locks")).doesNotContain("setup_instruments");
            }),
        incidents.incident(
            "an XA transaction with a name in parts",
            "root blocker XA \\(no session\\)(?s).*XA RECOVER "
                + (mysql ? "CONVERT XID" : "FORMAT='SQL'"),
            scene -> {
              endSessionsAfterwards(scene);
              admin
                  .until(
                      "xa rollback X'61', X'62', 7",
                      "xa start 'a','b',7",
                      "update stock set n = 0 where id = 5",
                      "xa end 'a','b',7",
                      "xa prepare 'a','b',7")
                  .stage(scene);
              admin.hang(scene, 1, "update stock set n = 1 where id = 5");
            }),
        incidents.incident(
            "updates that only waited",
            "WARNING: .*waited for locks.*DELETE FROM stock.*\nNext: Look for the transaction",
            scene -> {
              admin.session(scene, "begin", "select * from stock where id = 8 for update");
              for (int i = 0; i < 3; i++) {
                assertThatThrownBy(
                        () ->
                            admin.run(
                                "set innodb_lock_wait_timeout = 2",
                                "delete from stock where id = 8"))
                    .hasMessageContaining("Lock wait");
              }
            }));
  }

  @Test
  @Order(3)
  void adviceOnLoginsNamesAnExpiredPassword() {
    assumeTrue(engine.name().equals("mysql"), "MariaDB keeps no summary of errors");
    admin.run("create user lapsed identified by 'test-pw' password expire");
    assertThatThrownBy(
            () -> engine.execute(Urls.withLogin(server.url(), "lapsed", "test-pw"), "select 1"))
        .hasMessageContaining("password");
    incidents.awaitInOverview("WARNING: .* a password has expired");
  }
}
