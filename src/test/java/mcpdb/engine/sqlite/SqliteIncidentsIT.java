package mcpdb.engine.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.contract.SqlIncidents;
import mcpdb.testing.Incidents;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Incidents in a file, which has no accounts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqliteIncidentsIT {
  private final SqlIncidents admin =
      new SqlIncidents(
          SqliteDatabase.INSTANCE,
          SqliteDatabase.INSTANCE.fresh(
              "create table stock (id integer primary key, n int)",
              "insert into stock values (1, 1)"));
  private final Incidents incidents = new Incidents(admin.url());

  @AfterAll
  void stop() {
    incidents.close();
  }

  @TestFactory
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    return Stream.of(
        incidents.incident(
            "an exclusive lock",
            "CRITICAL: another process holds the file's write lock",
            scene -> scene.keep(admin.session(scene, "begin exclusive").getConnection())),
        incidents.incident(
            "an open write transaction",
            "a rollback journal exists",
            scene ->
                scene.keep(
                    admin.session(scene, "begin", "update stock set n = 2").getConnection())),
        incidents.incident(
            "free pages",
            "WARNING: the file holds .* free pages\nVACUUM;",
            admin.until(
                "vacuum", "create table gone as select zeroblob(15000000)", "drop table gone")),
        incidents.incident(
            "stale statistics",
            "WARNING: the statistics of grown are stale",
            admin.until(
                "drop table grown",
                "create table grown as select 1 as n",
                "create index grown_n on grown (n)",
                "analyze",
                "insert into grown select n from " + admin.engine().series(20_000))),
        incidents.incident(
            "rows without their parent",
            "WARNING: 1 rows of child break their foreign key",
            admin.until(
                "drop table child",
                "create table child (id integer primary key references stock)",
                "insert into child values (9)")),
        incidents.incident(
            "a log without checkpoints",
            "WARNING: the write-ahead log \\(WAL\\) has grown",
            scene ->
                scene.keep(
                    admin
                        .session(
                            scene,
                            "pragma journal_mode = wal",
                            "pragma wal_autocheckpoint = 0",
                            "create table large as select zeroblob(35000000)")
                        .getConnection())));
  }

  @Test
  void noAdvisedDropChangesAPlan() throws SQLException {
    SqlIncidents own = new SqlIncidents(admin.engine(), admin.engine().fresh());
    own.createShelf();
    try (Incidents there = new Incidents(own.url())) {
      assertThat(
              own.assertDropsKeepPlans(
                  there,
                  "shelf",
                  "explain query plan",
                  List.of("detail"),
                  SqlIncidents.SHELF_WORKLOAD,
                  () -> {}))
          .singleElement()
          .asString()
          .contains("shelf_twin");
    }
  }
}
