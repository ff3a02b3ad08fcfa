package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.contract.SqlIncidents;
import mcpdb.domain.error.ErrorKind;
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

/** Incidents on a server of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PostgresIncidentsIT {
  private static final String MANUAL = " with (autovacuum_enabled = off)";
  private final Incidents.Scene fixture = new Incidents.Scene();
  private LocalServer server;
  private SqlIncidents admin;
  private Incidents incidents;

  @BeforeAll
  void start() {
    server =
        fixture.keep(
            new LocalServer(
                "postgres",
                "-c",
                "fsync=on",
                "-c",
                "max_prepared_transactions=5",
                "-c",
                "max_connections=50",
                "-c",
                "archive_mode=on",
                "-c",
                "deadlock_timeout=100"));
    admin = new SqlIncidents(PostgresDatabase.INSTANCE, server.url());
    admin.run(
        "alter system set archive_command = 'true'",
        "select pg_reload_conf()",
        "create extension pg_stat_statements",
        "create table stock (id int primary key, n int, note text)",
        "insert into stock select n, n, md5(n::text) from generate_series(1, 100000) n",
        "vacuum analyze stock");
    admin.run(Incidents.advisedAccount(server.url()));
    incidents = fixture.keep(new Incidents(Urls.withLogin(server.url(), "mcp_reader", "test-pw")));
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  private Incidents.Staging setting(String name, String value) {
    return scene -> {
      scene.afterwards(() -> admin.run("alter system reset " + name, "select pg_reload_conf()"));
      admin.run("alter system set " + name + " = '" + value + "'", "select pg_reload_conf()");
    };
  }

  private void endSessionsAfterwards(Incidents.Scene scene) {
    scene.afterwards(
        () ->
            admin.run(
                "select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = 'postgres' and backend_type = 'client backend' and pid <> pg_backend_pid()"));
  }

  @TestFactory
  @Order(1)
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    return Stream.of(
        incidents.healthyUnderLoad(
            worker ->
                admin.repeat(
                    20,
                    "begin; update stock set n = n + 1 where id = 10"
                        + worker
                        + "; select * from stock where id between 5 and 50; commit")),
        incidents.incident(
            "a missing synchronous standby",
            "CRITICAL: commits hang.*'gone'.* 1 waiting",
            scene -> {
              setting("synchronous_standby_names", "gone").stage(scene);
              incidents.awaitInOverview("commits hang");
              admin.hang(scene, 1, "update stock set n = 0 where id = 9");
            }),
        incidents.incident(
            "a failing archiver",
            "CRITICAL: the archiver fails",
            scene -> {
              scene.afterwards(
                  () ->
                      admin.run(
                          "alter system set archive_command = 'true'", "select pg_reload_conf()"));
              admin.run("alter system set archive_command = 'false'", "select pg_reload_conf()");
              await()
                  .until(
                      () -> {
                        admin.run("update stock set n = 1 where id = 9", "select pg_switch_wal()");
                        return !admin
                            .engine()
                            .cells(
                                admin.url(),
                                "select 1 from pg_stat_archiver where failed_count > 0")
                            .isEmpty();
                      });
            }),
        incidents.incident(
            "an inactive slot",
            "WARNING: replication slot stale is inactive",
            admin.until(
                "select pg_drop_replication_slot('stale')",
                "select pg_create_physical_replication_slot('stale', true)")),
        incidents.incident(
            "an int column fed by a bigint sequence",
            "CRITICAL: sequence numbers, which feeds the integer column fed.id",
            admin.until(
                "drop sequence numbers cascade",
                "create sequence numbers start 2147483000",
                "create table fed (id int default nextval('numbers'))",
                "insert into fed default values")),
        incidents.incident(
            "an int column that refers to a bigint key",
            "CRITICAL: column child.parent_id \\(integer\\), which refers to parent.id",
            admin.until(
                "drop table child, parent",
                "create table parent (id bigint primary key)",
                "create table child (parent_id int references parent)",
                "insert into parent values (2147483000)")),
        incidents.incident(
            "a bloated table",
            "WARNING: table swollen is bloated: .* for 500 rows",
            admin.until(
                "drop table swollen",
                "create table swollen as select n, repeat('x', 500) from generate_series(1, 30000) n",
                "delete from swollen where n % 60 > 0",
                "vacuum analyze swollen")),
        incidents.incident(
            "a bloated index",
            "WARNING: index sparse_key is bloated",
            admin.until(
                "drop table sparse",
                "create table sparse as select n, repeat(md5(n::text), 8) as k from generate_series(1, 40000) n",
                "create index sparse_key on sparse (k)",
                "delete from sparse where n % 20 > 0",
                "vacuum analyze sparse")),
        incidents.incident(
            "stale statistics",
            "WARNING: the statistics of grown are stale.* knows of 1000 rows",
            admin.until(
                "drop table grown",
                "create table grown" + MANUAL + " as select generate_series(1, 1000) n",
                "analyze grown",
                "insert into grown select generate_series(1, 149000)")),
        incidents.incident(
            "dead rows",
            "WARNING: dead rows in churn: 4900.*\nNext: Turn autovacuum on",
            admin.until(
                "drop table churn",
                "create table churn" + MANUAL + " as select generate_series(1, 5000) n",
                "delete from churn where n > 100")),
        incidents.incident(
            "a prepared transaction that holds a lock",
            "(?s)root blocker 'order-7' \\(user postgres\\), prepared \\d.*ROLLBACK PREPARED 'order-7';",
            scene -> {
              admin
                  .until(
                      "rollback prepared 'order-7'",
                      "begin",
                      "update stock set n = 0 where id = 1",
                      "prepare transaction 'order-7'")
                  .stage(scene);
              admin.hang(scene, 1, "update stock set n = 1 where id = 1");
            }),
        incidents.incident(
            "a prepared transaction that holds vacuum back",
            "WARNING: vacuum is held back.* prepared transaction 'old'",
            scene -> {
              admin
                  .until(
                      "rollback prepared 'old'",
                      "begin",
                      "select txid_current()",
                      "prepare transaction 'old'")
                  .stage(scene);
              admin
                  .until(
                      "drop table kept",
                      "create table kept" + MANUAL + " as select generate_series(1, 5000) n",
                      "delete from kept")
                  .stage(scene);
            }),
        incidents.incident(
            "a migration behind an idle transaction",
            "(?s)CRITICAL: 1 session waits.*idle in transaction.*alter table stock",
            scene -> {
              endSessionsAfterwards(scene);
              admin.session(scene, "begin", "select * from stock limit 1");
              admin.hang(scene, 1, "begin; alter table stock add extra int");
            }),
        incidents.incident(
            "one application's connections",
            "(?s)(WARNING|CRITICAL): connections: .*by application: 38 × leaky",
            scene -> {
              endSessionsAfterwards(scene);
              for (int i = 0; i < 38; i++) {
                admin.session(scene, "set application_name = leaky");
              }
            }),
        incidents.incident(
            "a pile-up of one statement",
            "(?s)WARNING: 12 copies of one statement.*pg_sleep.*Timeout:PgSleep",
            scene -> {
              endSessionsAfterwards(scene);
              admin.hang(scene, 12, "select pg_sleep(100)");
            }),
        incidents.incident(
            "a deadlock",
            "WARNING: 1 deadlock in this database",
            scene -> {
              admin.deadlock(scene, "stock");
              await()
                  .until(
                      () ->
                          admin
                                  .engine()
                                  .cells(
                                      admin.url(),
                                      "select 1 from pg_stat_activity where state like '%aborted%'")
                                  .size()
                              == 1);
              admin.run(
                  "select pg_terminate_backend(pid) from pg_stat_activity where state like 'idle in%'");
            }),
        incidents.incident(
            "a frequent scan",
            "WARNING: a statement reads far more.*query_id=-?\\d+: select \\* from stock where note",
            scene -> admin.repeat(12, "select * from stock where note = 'x'")),
        incidents.incident(
            "an invalid index",
            "WARNING: index half_built on stock\\(n\\) is invalid",
            scene -> {
              scene.afterwards(() -> admin.run("drop index half_built"));
              admin.run("update stock set n = 5 where id = 6");
              assertThatThrownBy(
                      () -> admin.run("create unique index concurrently half_built on stock (n)"))
                  .hasMessageContaining("duplicated");
            }),
        incidents.incident(
            "a published table without a key",
            "CRITICAL: updates and deletes on keyless fail",
            admin.until(
                "drop table keyless",
                "create table keyless (n int)",
                "create publication feed for table keyless")),
        incidents.incident(
            "forced checkpoints",
            "WARNING: \\d+ checkpoints were forced",
            scene -> admin.repeat(25, "checkpoint")),
        incidents.incident(
            "a full lock table",
            "entries in the lock table",
            scene ->
                admin.session(
                    scene, "select count(pg_advisory_lock(n)) from generate_series(1, 3200) n")),
        incidents.incident(
            "autovacuum off", "WARNING: autovacuum is off", setting("autovacuum", "off")),
        incidents.incident(
            "index scans off",
            "WARNING: enable_indexscan is off",
            setting("enable_indexscan", "off")),
        incidents.incident(
            "a read-only primary",
            "CRITICAL: default_transaction_read_only is on",
            setting("default_transaction_read_only", "on")),
        incidents.incident(
            "tiny work_mem", "WARNING: work_mem is only 64 KB", setting("work_mem", "64kB")));
  }

  @Test
  @Order(2)
  void aWindowShowsWhatIsSlowNowAndNoneOfOurOwnStatements() throws Exception {
    admin.run(
        "select pg_stat_statements_reset()",
        "select pg_sleep(1.2), 'finished' from stock where id = 1");
    incidents.diagnose();
    incidents.client().call("describe_table", "tables", "stock").ok();
    String since = incidents.diagnose("topic", "slow_queries");
    assertThat(since).contains("since statistics were reset", "pg_sleep").doesNotContain("WARNING");
    assertThat(since.lines().filter(line -> line.contains("query_id="))).hasSize(1);
    admin.assertWindowShowsWhatRunsNow(incidents);
    assertThat(incidents.client().call("diagnose", "seconds", 61).error(ErrorKind.INVALID_ARGUMENT))
        .contains("at most 60");
  }

  @Test
  @Order(3)
  void noAdvisedDropChangesAPlan() throws SQLException {
    admin.createShelf();
    admin.run(
        "create index shelf_name_icu on shelf (name collate \"POSIX\")",
        "create index shelf_pattern on shelf (name varchar_pattern_ops)",
        "create index shelf_c on shelf (c) include (e)",
        "vacuum analyze shelf");
    List<String> workload =
        Stream.concat(
                SqlIncidents.SHELF_WORKLOAD.stream(),
                Stream.of(
                    "select * from shelf order by name collate \"POSIX\" limit 1",
                    "select e from shelf where c = 7"))
            .toList();
    assertThat(
            admin.assertDropsKeepPlans(
                incidents,
                "shelf",
                "explain",
                List.of("QUERY PLAN"),
                workload,
                () ->
                    await()
                        .until(
                            () ->
                                !admin
                                    .engine()
                                    .cells(
                                        admin.url(),
                                        "select 1 from pg_stat_user_indexes where indexrelname = 'shelf_c' and idx_scan > 0")
                                    .isEmpty())))
        .anyMatch(drop -> drop.contains("shelf_idle"))
        .anyMatch(drop -> drop.contains("shelf_twin"));
  }

  @Test
  @Order(4)
  void aStandbyKnowsWhatItIsAndItsPauseShowsOnBothSides() throws Exception {
    admin.run(
        "create unlogged table scratch (id serial primary key)",
        "insert into scratch default values",
        "create index only_on_primary on stock (n)");
    try (LocalServer standby =
            new LocalServer(
                "postgres-standby",
                String.valueOf(server.port()),
                "-c",
                "max_prepared_transactions=5");
        Incidents there = new Incidents(Urls.withLogin(standby.url(), "mcp_reader", "test-pw"))) {
      assertThat(there.diagnose("topic", "indexes"))
          .contains("this is a replica")
          .doesNotContain("DROP");
      assertThat(there.diagnose()).contains("WARNING: fsync is off").doesNotContain("NOT CHECKED");
      PostgresDatabase.INSTANCE.execute(standby.url(), "select pg_wal_replay_pause()");
      admin.run(
          "select pg_logical_emit_message(true, 'filler', repeat('x', 40000000))",
          "update stock set n = 0 where id = 1");
      there.awaitInOverview("CRITICAL: replay is paused on this replica, which is \\d+ MB behind");
      incidents.awaitInOverview(
          "WARNING: replica .* has received \\d+ MB that it has not replayed");
      // An Aurora reader is known by this function, and rejects the other.
      admin.run(
          "create function aurora_version() returns int language sql as 'select 3'",
          "alter function pg_catalog.pg_last_wal_receive_lsn() rename to rejected");
      PostgresDatabase.INSTANCE.execute(standby.url(), "select pg_wal_replay_resume()");
      there.awaitInOverview("this is an Aurora reader");
      assertThat(there.diagnose("topic", "replication"))
          .doesNotContain("GRANT", "pg_last_wal_receive_lsn");
      admin.run("drop function aurora_version");
    }
  }

  @Test
  @Order(5)
  void oneDeniedCheckCostsNoOtherAndOnlyAMissingRightGetsAGrant() {
    admin.run(
        "revoke select on pg_replication_slots from public",
        "alter function pg_catalog.pg_notification_queue_usage() rename to gone");
    String overview = incidents.diagnose();
    assertThat(overview)
        .containsPattern("NOT CHECKED: .*slots.*permission denied.*\nGRANT ")
        .containsPattern("NOT CHECKED: settings and counters: .*does not exist.*\n(?!GRANT)")
        .containsPattern("checked standbys, the archiver");
  }

  @Test
  @Order(4)
  void aServerWithNoConnectionToSpareIsStillCheckedInFull() {
    admin.run(
        Incidents.advisedAccount(server.url()).replace("mcp_reader", "lone"),
        "alter role lone connection limit 1");
    try (Incidents lone = new Incidents(Urls.withLogin(server.url(), "lone", "test-pw"))) {
      lone.client().query("select 1").ok();
      assertThat(lone.diagnose())
          .contains("duplicates and foreign keys")
          .doesNotContain("NOT CHECKED");
    }
  }

  @Test
  @Order(4)
  void anExtensionThatIsLoadedNeedsNoRestart() {
    try (Incidents other = new Incidents(Urls.withDatabase(server.url(), "template1"))) {
      assertThat(other.diagnose("topic", "slow_queries"))
          .contains("\nCREATE EXTENSION pg_stat_statements;")
          .doesNotContain("restart");
    }
  }

  @TestFactory
  @Order(3)
  Stream<DynamicTest> adviceFitsWhereTheCauseLies() {
    return Stream.of(
        incidents.incident(
            "a database made read-only after our sessions began",
            "CRITICAL: default_transaction_read_only is on.*\n.*\nALTER DATABASE postgres RESET default_transaction_read_only;",
            scene -> {
              Statement earlier = admin.session(scene);
              scene.afterwards(() -> earlier.execute("alter database postgres reset all"));
              earlier.execute("alter database postgres set default_transaction_read_only = true");
            }),
        incidents.incident(
            "a database's setting in another unit",
            "WARNING: work_mem is 2 GB",
            admin.until(
                "alter database postgres reset all",
                "alter database postgres set work_mem = '2GB'")),
        incidents.incident(
            "a sequence behind its column",
            "WARNING: sequence loaded_id_seq is behind the values in loaded.id",
            admin.until(
                "drop table loaded",
                "create table loaded (id serial primary key)",
                "insert into loaded select generate_series(1, 500)",
                "analyze loaded")));
  }

  @Test
  @Order(3)
  void adviceOnASequenceMendsItAndShowsNoValue() {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      scene.afterwards(() -> admin.run("drop table copied, emptied, ahead"));
      for (String table : List.of("copied", "emptied", "ahead")) {
        admin.run(
            "create table " + table + " (id int generated by default as identity primary key)",
            "insert into " + table + " select generate_series(777001, 777009)",
            "analyze " + table);
      }
      admin.run(
          "truncate emptied restart identity", "select setval('ahead_id_seq', 777010, false)");
      String storage = incidents.diagnose("topic", "storage");
      assertThat(storage)
          .contains("covers the tables and statements of one database")
          .doesNotContain("77700", "emptied_id_seq", "ahead_id_seq");
      admin.run(
          storage
              .lines()
              .filter(line -> line.startsWith("SELECT setval"))
              .findFirst()
              .orElseThrow(),
          "insert into copied default values");
      assertThat(incidents.diagnose("topic", "storage")).doesNotContain("is behind");
    }
  }

  @Test
  @Order(3)
  void adviceOnASettingOfTheCommandLineIsNotAlterSystem() {
    try (LocalServer other = new LocalServer("postgres", "-c", "autovacuum=off");
        Incidents there = new Incidents(other.url())) {
      assertThat(there.diagnose("topic", "settings"))
          .contains("command line sets autovacuum")
          .doesNotContain("ALTER SYSTEM SET autovacuum");
    }
  }

  @Test
  @Order(3)
  void adviceOnAWindowNamesAStatementThatIsAlwaysCancelled() throws SQLException {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      endSessionsAfterwards(scene);
      Statement client = admin.session(scene, "set statement_timeout = 700");
      scene.inBackground(
          () -> {
            while (true) {
              try {
                client.execute("select pg_sleep(77)");
              } catch (SQLException e) {
                if (!"57014".equals(e.getSQLState())) {
                  throw e;
                }
              }
            }
          });
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(incidents.diagnose("topic", "slow_queries", "seconds", 1))
                      .containsPattern("1 session active at both ends .*pg_sleep\\(77\\)")
                      .contains("cancelled and failed ones are not counted"));
    }
  }

  @Test
  @Order(3)
  void adviceOnAFailedUniqueIndexStartsWithItsDuplicates() {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      scene.afterwards(() -> admin.run("drop table twice"));
      admin.run("create table twice as select 1 as n from generate_series(1, 2)");
      for (String build :
          List.of(
              "create unique index concurrently once on twice (n)",
              "reindex index concurrently once")) {
        assertThatThrownBy(() -> admin.run(build)).hasMessageContaining("duplicated");
      }
      assertThat(incidents.diagnose("topic", "indexes"))
          .containsPattern("index once on .*\n.*first remove any rows with duplicate keys")
          .contains("DROP INDEX CONCURRENTLY once_ccnew;");
    }
  }
}
