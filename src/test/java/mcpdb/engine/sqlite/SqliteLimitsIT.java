package mcpdb.engine.sqlite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** SQLite runs inside the server, so a read must not take the machine's memory or disk. */
class SqliteLimitsIT {
  private static final SqliteDatabase DATABASE = SqliteDatabase.INSTANCE;
  private static final String ENDLESS =
      "with recursive r(n) as (select 1 union all select n + 1 from r) ";

  private static void assertStoppedBy(String limit, String sql) {
    try (McpClient client = McpClient.on(DATABASE.fresh("create table t (n)"))) {
      assertThat(client.query(sql).error(ErrorKind.QUERY_FAILED)).contains(limit);
      // Long enough to be measured, so nothing that the first read left may count against it.
      assertThat(client.query("select count(*) from " + DATABASE.series(500_000)).cell())
          .isEqualTo("500000");
    }
  }

  @Test
  void aHugeValueEndsInAnErrorThatNamesTheLimit() {
    assertStoppedBy(
        "limit of 256 MB", "select group_concat(zeroblob(20000000)) from " + DATABASE.series(40));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void manyValuesThatTogetherFillTheMemoryAreStopped() {
    assertStoppedBy(
        "memory grew larger than its limit of 512 MB",
        ENDLESS
            + "select "
            + IntStream.range(0, 8)
                .mapToObj(i -> "group_concat(zeroblob(10000), " + i + ")")
                .collect(joining(", "))
            + " from r");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anEndlessDistinctIsStoppedByTheLimitOnTemporaryFiles() {
    assertStoppedBy(
        "temporary files grew larger than their limit of 1024 MB",
        "select 1; "
            + ENDLESS
            + "select count(distinct printf('%012d%.*c', n, 50000, 'x')) from r");
  }

  @Test
  void millionsOfRowsAreStillGroupedAndSorted() {
    try (McpClient client = McpClient.on(DATABASE.url())) {
      assertThat(
              client
                  .query(
                      "select count(*) from (select label || n as k, count(*) from big, "
                          + DATABASE.series(3)
                          + " group by k, n, id order by 2, 1)")
                  .cell())
          .isEqualTo("3000000");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aSortWithoutAWritableFolderNamesTheFolderAndTheWayOut() {
    assumeTrue(
        Files.isWritable(Path.of("/proc")),
        "SQLite passes over a folder that admits to being read-only");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.JAR, Map.of("DB_URL", DATABASE.url(), "SQLITE_TMPDIR", "/proc"))) {
      assertThat(
              client.query("select count(distinct label) from big").error(ErrorKind.QUERY_FAILED))
          .contains("the folder /proc cannot be written", "SQLITE_TMPDIR")
          .doesNotContain("database file");
      assertThat(client.call(DATABASE.smallRead()).ok()).contains("Ada");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLibraryThatCannotBeUnpackedNamesTheFolderAndTheWayOut() {
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.JAR,
            Map.of("DB_URL", DATABASE.url(), "JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=/proc"))) {
      assertThat(client.query("select 1").text())
          .contains("temporary folder /proc", "-Dorg.sqlite.tmpdir=")
          .doesNotContain("file's permissions");
    }
  }
}
