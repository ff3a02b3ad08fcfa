package mcpdb.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import mcpdb.contract.EngineContract;
import mcpdb.contract.SqlContract;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Account;
import mcpdb.driver.DatabaseDriver;
import mcpdb.engine.sql.PastLayerOne;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

class SqlServerIT extends EngineContract implements SqlContract {
  @Override
  public SqlDatabase database() {
    return SqlServerDatabase.INSTANCE;
  }

  @Test
  void aTableIsDescribedWithItsTypesKeysIndexesChecksAndComments() {
    String url =
        database()
            .fresh(
                "create schema sales",
                "create table customer (id int identity primary key, code varchar(10) not null unique)",
                """
        create table sales.[Order Items] (id bigint primary key, customer_id int references customer (id) on delete cascade,
          note nvarchar(max), title nvarchar(40), price decimal(12, 2) not null default 0 check (price >= 0), seen datetime2(3))""",
                "create index by_customer on sales.[Order Items] (customer_id, seen) include (price)",
                "exec sp_addextendedproperty 'MS_Description', N'Net of tax', 'SCHEMA', 'sales', 'TABLE', 'Order Items', 'COLUMN', 'price'",
                "create view codes as select code from customer");
    try (McpClient client = McpClient.on(url)) {
      assertThat(
              client
                  .call(
                      "describe_table",
                      "tables",
                      List.of("sales.[Order Items]", "customer", "codes"))
                  .ok())
          .contains(
              "nvarchar(max)",
              "nvarchar(40)",
              "decimal(12,2)",
              "datetime2(3)",
              "varchar(10)",
              "identity",
              "Net of tax",
              "include (price)",
              "on delete cascade",
              "check",
              "select code from customer");
      assertThat(client.call("search_schema", "text", "tax").ok()).contains("price");
    }
  }

  @Test
  void wordsThatEndATransactionAreDataInsideNamesStringsAndComments() {
    assertThat(
            client()
                .query(
                    "select 'commit' as [rollback], 1 as last_commit, 2 as call -- exec\n, 3 as n")
                .body())
        .isEqualTo("rollback,last_commit,call,n\ncommit,1,2,3");
    assertThat(client().call(database().smallRead()).cell()).isEqualTo("Ada");
  }

  @Test
  void aSecondSelectWithoutASeparatorIsNeverDropped() {
    assertThat(client().query("select 1 select 2").error(ErrorKind.REFUSED))
        .contains("second SELECT");
    assertThat(PastLayerOne.run(database().url(), "select 1 select 2")).contains("second SELECT");
  }

  @Test
  void aStatementCancelledAtItsCapDoesNotCostTheNext() {
    assertThat(
            client()
                .query("select top (900000) id from big; select name from people where id = 1")
                .blocks())
        .satisfiesExactly(
            first -> assertThat(first).contains("more rows exist"),
            second -> assertThat(second).startsWith("name\nAda\n"));
  }

  @Test
  void aJsonDocumentComesWholeWhateverTheRowCap() {
    assertThat(
            Json.list(
                Json.parse(
                    client()
                        .call(
                            "run_query",
                            "query",
                            "select id from big where id <= 1000 for json path",
                            "max_rows",
                            2)
                        .cell())))
        .hasSize(1000);
  }

  @Test
  void anErrorAfterTheFirstRowsIsNotShownAsAShortResult() {
    assertThat(
            client()
                .query("select 1 / (2 - id) from people order by id")
                .error(ErrorKind.QUERY_FAILED))
        .contains("[8134]");
  }

  @Test
  void aMisspeltDatabaseIsNamed() {
    assertThat(
            client()
                .call("list_tables", "database", "mastr;user=x")
                .error(ErrorKind.CANNOT_CONNECT))
        .contains("\"mastr;user=x\" does not exist");
  }

  @Test
  void aReadGivesUpOnALockAndTheBlockerIsNamed() throws SQLException {
    String url = database().fresh("create table held (id int primary key)");
    try (Connection holder = database().connect(url);
        Statement statement = holder.createStatement();
        McpClient client = McpClient.on(url)) {
      holder.setAutoCommit(false);
      statement.execute("alter table held add v int");
      assertThat(client.query("select * from held").error(ErrorKind.TIMED_OUT)).contains("lock");
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () -> {
                client.send(Request.query("select * from held"));
                Answer answer = client.call("diagnose", "topic", "locks");
                assertThat(answer.ok())
                    .contains("root blocker", "alter table held", "a table lock", "KILL ");
                assertThat(answer.bytes()).isLessThan(2000);
              });
    }
  }

  @Test
  void anAdministratorHasEveryTopicChecked() {
    assertThat(client().call("diagnose").ok()).doesNotContain("NOT CHECKED");
  }

  @Test
  void aSelectiveScanGetsAnIndexFromTheActualPlan() {
    assertThat(
            client()
                .call(
                    "explain_query", "query", "select label from big where id = 5", "analyze", true)
                .ok())
        .contains("Table Scan big", "actual 1", "CREATE INDEX big_id_idx ON big (id);");
    assertThat(client().call(database().smallRead()).cell()).isEqualTo("Ada");
  }

  @Test
  void anAdministratorsRightsAreReportedAndAReaderHasNoneToSpare() {
    Account admin = account(database().url());
    assertThat(admin.superuser()).isTrue();
    assertThat(admin.excessRights()).anyMatch(right -> right.startsWith("write to "));
    Account reader = account(database().readerUrl().orElseThrow());
    assertThat(reader.superuser()).isFalse();
    assertThat(reader.excessRights()).isEmpty();
  }

  private static Account account(String url) {
    try (DatabaseDriver driver = new SqlServerEngine().open(Urls.target(url), Calls.settings())) {
      return driver.account(Calls.started());
    }
  }
}
