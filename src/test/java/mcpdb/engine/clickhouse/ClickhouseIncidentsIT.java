package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.contract.SqlIncidents;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/**
 * Incidents on a server of their own. It has no CREATE USER, so the advised account is declared in
 * its users file.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClickhouseIncidentsIT {
  private static final String TABLE = " (n Int32) engine MergeTree order by n";
  private static final String ONE_PART_A_ROW =
      " settings max_block_size = 1, min_insert_block_size_rows = 1";
  private final Incidents.Scene fixture = new Incidents.Scene();
  private SqlIncidents admin;
  private Incidents incidents;

  @BeforeAll
  void start() {
    LocalServer server = fixture.keep(new LocalServer("clickhouse"));
    ClickhouseDatabase.INSTANCE.execute(server.url(), "create database incidents");
    admin =
        new SqlIncidents(ClickhouseDatabase.INSTANCE, Urls.withDatabase(server.url(), "incidents"));
    admin.run(
        "create table events" + TABLE,
        "insert into events select number from numbers(100000)",
        "system flush logs");
    incidents = fixture.keep(new Incidents(Urls.withLogin(admin.url(), "mcp_reader", "pw")));
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  @Test
  void theDeclaredAccountIsTheAdvisedOneAndAReadOnlyOneCannotWrite() throws IOException {
    assertThat(
            Files.readString(Path.of("src/test/engines/servers/clickhouse-users.xml"))
                .replaceAll("\\s*</?query>\\s*", ""))
        .contains(
            "<grants>"
                + Incidents.advisedAccount(admin.url())
                    .lines()
                    .skip(1)
                    .map(grant -> grant.replace(" TO mcp_reader;", ""))
                    .collect(joining())
                + "</grants>");
    assertThat(
            Run.jar(Map.of("DB_URL", Urls.withLogin(admin.url(), "readonly1", "pw")), "doctor")
                .out())
        .doesNotContain("can write");
    assertThat(
            Run.jar(Map.of("DB_URL", Urls.withLogin(admin.url(), "readonly2", "pw")), "doctor")
                .out())
        .contains("can write");
  }

  @TestFactory
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    return Stream.of(
        incidents.healthyUnderLoad(
            worker -> admin.run("select count() from events where n < 100" + worker)),
        incidents.incident(
            "too many parts",
            "CRITICAL: parts in piled: 4 of 6",
            admin.until(
                "drop table piled",
                "create table piled" + TABLE + " settings parts_to_throw_insert = 6",
                "system stop merges piled",
                "insert into piled select number from numbers(4)" + ONE_PART_A_ROW)),
        incidents.incident(
            "delayed inserts",
            "WARNING: \\d+ inserts slowed down",
            scene -> {
              admin
                  .until(
                      "drop table slowed",
                      "create table slowed" + TABLE + " settings parts_to_delay_insert = 1",
                      "system stop merges slowed")
                  .stage(scene);
              admin.repeat(14, "insert into slowed select 1");
            }),
        incidents.incident(
            "too many partitions",
            "WARNING: daily has 30 parts in 30 partitions",
            admin.until(
                "drop table daily",
                "create table daily" + TABLE + " partition by n settings max_parts_in_total = 50",
                "insert into daily select number from numbers(30)")),
        incidents.incident(
            "a failing mutation",
            "CRITICAL: mutation on stuck .* it fails with",
            admin.until(
                "drop table stuck",
                "create table stuck (s String, n Int32) engine MergeTree order by tuple()",
                "insert into stuck values ('x', 1)",
                "alter table stuck update n = toInt32(s) where 1 settings mutations_sync = 0")),
        incidents.incident(
            "detached parts",
            "parted has 1 detached parts",
            admin.until(
                "drop table parted",
                "create table parted" + TABLE,
                "insert into parted values (1)",
                "alter table parted detach partition tuple()")),
        incidents.incident(
            "a query out of memory",
            "WARNING: MEMORY_LIMIT_EXCEEDED was last raised",
            scene ->
                assertThatThrownBy(
                        () ->
                            admin.run(
                                "select groupArray(number) from numbers(10000000) settings max_memory_usage = 1000000"))
                    .hasMessageContaining("MEMORY_LIMIT_EXCEEDED")),
        incidents.incident(
            "a dictionary that does not load",
            "WARNING: dictionary names fails to load",
            scene -> {
              admin
                  .until(
                      "drop dictionary names",
                      "create dictionary names (id UInt64, name String) primary key id source(clickhouse(query 'select throwIf(1), 1')) layout(flat()) lifetime(0)")
                  .stage(scene);
              assertThatThrownBy(() -> admin.run("system reload dictionary names"))
                  .isInstanceOf(IllegalStateException.class);
            }),
        incidents.incident(
            "a slow statement",
            "WARNING: a slow statement, in the last 24 h.*query_id=\\d+: select sleep",
            scene -> {
              admin.hang(scene, 3, "select sleep(1.1), min(n) from events");
              await()
                  .atMost(Duration.ofSeconds(60))
                  .until(
                      () -> {
                        admin.run("system flush logs");
                        return admin
                                .engine()
                                .cells(
                                    admin.url(),
                                    "select 1 from system.query_log where type = 'QueryFinish' and query like 'select sleep(1.1)%'")
                                .size()
                            == 3;
                      });
            }));
  }
}
