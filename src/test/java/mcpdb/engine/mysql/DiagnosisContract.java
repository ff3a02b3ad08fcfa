package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import mcpdb.contract.Contract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Staged incidents and slow queries on MySQL and MariaDB. */
interface DiagnosisContract extends Contract {
  @Override
  MysqlDatabase database();

  @Test
  default void ddlBehindAnIdleTransactionAndAReadBehindThatNameTheTransaction()
      throws SQLException {
    String url = database().fresh("create table m (id int primary key)");
    try (Stage stage = new Stage(database(), url);
        McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url))) {
      String root = stage.hold("select * from m");
      String ddl = stage.block("alter table m add w int");
      String read = stage.block("select id from m");
      assertThat(stage.diagnosis(client, "a metadata lock on table "))
          .containsPattern(
              "root blocker "
                  + root
                  + " .*last statement: select \\* from m\n +"
                  + ddl
                  + " .*alter table m.*\n +"
                  + read
                  + " ");
      assertThat(client.call("diagnose").ok()).contains("root blocker " + root);
      assertThat(client.query("select * from m").error(ErrorKind.TIMED_OUT)).contains("diagnose");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"InnoDB", "MyISAM"})
  default void aWriteBehindLockTablesNamesTheHolder(String engine) throws SQLException {
    String url =
        database()
            .fresh("create table l (id int) engine = " + engine, "create table bystander (id int)");
    try (Stage stage = new Stage(database(), url)) {
      // A second open transaction keeps the holder from being guessed.
      stage.hold("select * from bystander");
      String root = stage.hold("lock tables l read");
      stage.block("update l set id = 1");
      assertThat(stage.diagnosis(client(), "update l"))
          .containsPattern("root blocker " + root + " .*lock tables l read");
    }
  }

  @Test
  default void aTableLockedForWritingHoldsUpNeitherBrowsingNorDiagnosis() throws SQLException {
    String url = database().fresh("create table w (id int primary key auto_increment)");
    try (Stage stage = new Stage(database(), url);
        McpClient client = McpClient.on(url)) {
      String root = stage.hold("lock tables w write");
      stage.block("select * from w");
      assertThat(client.call("describe_table", "tables", "w").ok()).contains("primary key (id)");
      assertThat(client.call("diagnose").ok())
          .contains("root blocker " + root)
          .doesNotContain("NOT CHECKED");
    }
  }

  @Test
  default void anAdvisedIndexIsUsedAndThenNoLongerAdvised() {
    Needs.version(database().url(), "MySQL 8.0.18", "EXPLAIN ANALYZE");

    String url =
        database()
            .fresh(
                "create table o (id int primary key, customer int, at datetime, note text, link varchar(2000), code varchar(20), total int)",
                "insert into o select n, n % 2000, '2024-01-01' + interval n minute, concat('note ', n), concat('link ', n), concat('c', n), n from "
                    + database().series(10_000),
                "create table c (id int primary key, name varchar(20) unique)",
                "insert into c select n, concat('n', n) from " + database().series(2000));
    database().cells(url, "analyze table o, c");
    try (McpClient client = McpClient.on(url)) {
      for (String sql :
          List.of(
              "select * from o where note = 'note 7'",
              "select * from o where link = 'link 7'",
              "select * from o where code = \"c7\"",
              "select * from o where at > '2024-01-07 22:00'",
              "select * from o order by total desc limit 5",
              "select * from c join o on o.customer = c.id where c.name = 'n7'")) {
        String before = client.call("explain_query", "query", sql).ok();
        String advice =
            before
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("CREATE INDEX"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(before));
        database().execute(url, advice);
        for (boolean analyze : List.of(false, true)) {
          assertThat(client.call("explain_query", "query", sql, "analyze", analyze).ok())
              .contains("using " + advice.split(" ", -1)[2], "no problem found");
        }
      }
      assertThat(
              client
                  .call(
                      "explain_query",
                      "query",
                      "select * from o where code = 7 and note <> 'it''s \"x\" \\\\'")
                  .ok())
          .contains("implicit cast", "\"x\"");
      assertThat(client.call("explain_query", "query", "select * from o, c").ok())
          .contains("a join with no condition");
      assertThat(
              client()
                  .call(
                      "explain_query",
                      "query",
                      "select * from big where id < 200000 order by label desc",
                      "analyze",
                      true)
                  .ok())
          .contains("spills to disk");
    }
  }

  @Test
  default void redundantIndexesAndAnAutoIncrementNearItsEndAreFound() {
    String url =
        database()
            .fresh(
                "truncate performance_schema.events_statements_summary_by_digest",
                "create table a (id tinyint auto_increment primary key, x int, y int, z int, key narrow (x), key wide (x, y), key idle (z))",
                "insert into a (id) values (1)");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("diagnose", "topic", "storage").status()).contains("nothing found");
      database().execute(url, "insert into a (id) values (120)");
      assertThat(client.call("diagnose", "topic", "storage").ok())
          .contains("a.id is near its end: 120 of 127");
      assertThat(client.call("diagnose", "topic", "indexes").ok())
          .contains("DROP INDEX narrow ON a;", "is unused in", "DROP INDEX idle ON a;");
      assertThat(client.call("diagnose", "topic", "slow_queries").ok()).contains("INSERT INTO a");
    }
  }

  @Test
  default void aFullTableOfStatementsIsNotCalledHealthy() {
    String truncate = "truncate performance_schema.events_statements_summary_by_digest";
    String url = database().fresh();
    int size =
        Integer.parseInt(database().cells(url, "select @@performance_schema_digests_size").get(0));
    try (McpClient client = McpClient.on(url)) {
      database()
          .execute(
              url,
              IntStream.rangeClosed(0, size)
                  .mapToObj(i -> "select 1 as c" + i)
                  .toArray(String[]::new));
      assertThat(client.call("diagnose", "topic", "slow_queries").ok())
          .contains("NOT CHECKED", "is full");
      database().execute(url, truncate);
      assertThat(client.call("diagnose", "topic", "slow_queries").ok())
          .doesNotContain("NOT CHECKED");
    } finally {
      database().execute(url, truncate);
    }
  }
}
