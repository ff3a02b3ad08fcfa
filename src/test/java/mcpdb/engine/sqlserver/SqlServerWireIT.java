package mcpdb.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.sql.PastLayerOne;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.TestAuthority;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What the real driver sends, and what becomes of the answers. It needs no SQL Server, so it is
 * never skipped.
 */
class SqlServerWireIT {
  private static final String SETUP =
      "SET LOCK_TIMEOUT 5000;SET DEADLOCK_PRIORITY LOW;SET QUOTED_IDENTIFIER ON;SET NOCOUNT ON";
  private static final String BEGIN =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;IF @@TRANCOUNT = 0 BEGIN TRAN;";
  private static final String ROLLBACK = "IF @@TRANCOUNT > 0 ROLLBACK";

  private TdsStandIn server;
  private McpClient client;

  @BeforeEach
  void start() throws IOException, GeneralSecurityException {
    server = new TdsStandIn(true);
    server.answer("people", () -> new TdsTokens().result("name", "Ada"));
    server.answer("ProductVersion", () -> new TdsTokens().result("version", "SQL Server 16"));
    client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("DB_URL", server.url() + "?applicationIntent=ReadOnly"));
  }

  @AfterEach
  void stop() throws IOException {
    if (client != null) {
      client.close();
      server.close();
    }
  }

  /**
   * All but each connection's setup, the pool's check of it, the version that a failure asks for,
   * and the look at a new name's definition.
   */
  private List<String> batches() {
    return server.received.stream()
        .filter(
            batch ->
                !batch.startsWith("SET LOCK_TIMEOUT")
                    && !batch.equals("SELECT 1")
                    && !batch.contains("ProductVersion")
                    && !batch.contains(TdsStandIn.DEFINITIONS))
        .toList();
  }

  private static String contained(String sql) {
    return BEGIN + sql + "\n;" + ROLLBACK;
  }

  @Test
  void aReadIsOneEncryptedBatchThatEndsInARollback() {
    assertThat(client.query("select name from people -- all").cell()).isEqualTo("Ada");
    assertThat(server.logins)
        .containsOnly(new TdsStandIn.Login("app", "mcp-db-server", "shop", true, true));
    assertThat(server.received).startsWith(SETUP);
    assertThat(batches()).containsExactly(contained("select TOP (101) name from people"));
  }

  @Test
  void aMaskedColumnIsReplacedWhereTheTableIsRead() {
    Function<String, TdsTokens> others = server.script;
    server.script =
        batch ->
            !batch.contains("is_unlisted")
                ? others.apply(batch)
                : new TdsTokens()
                    .result(
                        List.of("mention", "schema_name", "name", "position", "column_name"),
                        List.of(
                            List.of("0", "dbo", "people", "1", "name"),
                            List.of("0", "dbo", "people", "2", "email")));
    try (McpClient masked =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", server.url(), "DB_MASK", "people.email"))) {
      assertThat(masked.query("select top 5 * from dbo.people p with (nolock)").status())
          .contains("masked: people.email");
      masked.query("select name from people where email = 'a'").error(ErrorKind.REFUSED);
    }
    assertThat(batches())
        .containsExactly(
            contained(
                "select top 5 * from (SELECT [name], CASE WHEN [email] IS NOT NULL THEN '***' END AS [email] FROM dbo.people p with (nolock)) AS p"));
  }

  @Test
  void aRefusedWriteSendsNothing() {
    client.query("select 1 delete from people").error(ErrorKind.REFUSED);
    assertThat(batches()).isEmpty();
  }

  @Test
  void severalStatementsShareOneSnapshotWhereTheDatabaseAllowsIt() {
    server.answer("snapshot_isolation_state", () -> new TdsTokens().result("name", "shop"));
    assertThat(client.query("select 1 from people; select 2 from people").blocks()).hasSize(2);
    assertThat(batches())
        .satisfiesExactly(
            question ->
                assertThat(question).contains("snapshot_isolation_state").endsWith(ROLLBACK),
            first ->
                assertThat(first)
                    .contains("SNAPSHOT;")
                    .endsWith("BEGIN TRAN;select TOP (101) 1 from people"),
            second ->
                assertThat(second)
                    .isEqualTo(
                        "IF @@TRANCOUNT = 0 BEGIN TRAN;select TOP (101) 2 from people\n;"
                            + ROLLBACK));
  }

  @Test
  void aCommitPastLayerOneNeverReachesTheServer() {
    server.answer(
        "RULE",
        () -> new TdsTokens().message(156, 15, "Incorrect syntax near the keyword 'RULE'."));
    assertThat(PastLayerOne.run(server.url(), "update t set v = 0 COMMIT")).startsWith("Refused");
    assertThat(batches())
        .containsExactly("SET PARSEONLY ON", "RETURN;update t set v = 0 RULE", "SET PARSEONLY OFF");
  }

  @Test
  void textThatTheDriverWouldRewriteIsNotSent() {
    assertThat(client.query("select 1 as a del {limit 1}ete from people").error(ErrorKind.REFUSED))
        .contains("{limit");
    assertThat(batches()).isEmpty();
  }

  @Test
  void aFailureIsRolledBackAndKeepsItsCodeAndLine() {
    server.answer(
        "zero",
        () ->
            new TdsTokens()
                .result("a", "1")
                .message(8134, 16, "Divide by zero error encountered."));
    assertThat(client.query("select a\nfrom zero").error(ErrorKind.QUERY_FAILED))
        .contains("Divide by zero error encountered. [8134] on line 2");
    assertThat(batches()).endsWith(ROLLBACK);
  }

  @Test
  void aWarningAfterTheRowsIsShown() {
    server.answer(
        "sum",
        () ->
            new TdsTokens().result("a", "1").message(8153, 0, "Warning: Null value is eliminated"));
    assertThat(client.query("select sum(v) from t").status()).contains("Null value is eliminated");
  }

  @Test
  void anUnknownTableComesBackWithTheClosestName() {
    server.answer(
        "poeple", () -> new TdsTokens().message(208, 16, "Invalid object name 'poeple'."));
    server.answer("estimated_rows", () -> new TdsTokens().result("table_name", "people"));
    assertThat(client.query("select * from poeple").error(ErrorKind.QUERY_FAILED))
        .contains("Closest: people");
  }

  @Test
  void aReadWithItsOwnLimitIsCancelledAtTheCapAndRolledBack() {
    server.answer(
        "big",
        () -> new TdsTokens().result("n", Collections.nCopies(2000, "1").toArray(String[]::new)));
    assertThat(client.query("select top 2000 n from big").status())
        .startsWith("100 rows")
        .contains("more rows exist");
    assertThat(batches())
        .containsExactly(contained("select top 2000 n from big"), TdsStandIn.ATTENTION, ROLLBACK);
  }

  @Test
  void thePiecesOfAJsonDocumentAreJoined() {
    server.answer(
        "json",
        () ->
            new TdsTokens().result("JSON_F52E2B61-18A1-11d1-B105-00805F49916B", "[1,", "2,", "3]"));
    assertThat(
            client
                .call("run_query", "query", "select v from t for json path", "max_rows", 1)
                .rows())
        .containsExactly(List.of("[1,2,3]"));
  }

  @Test
  void aHugeValueGivesAClearErrorAndTheNextCallWorks() {
    server.answer(
        "huge", () -> new TdsTokens().result("v", "x".repeat(Limits.MAX_BUFFERED_BYTES + 1)));
    assertThat(client.query("select v from huge").error(ErrorKind.QUERY_FAILED))
        .contains("larger than");
    assertThat(client.query("select name from people").cell()).isEqualTo("Ada");
  }

  @Test
  void aCancellationReachesTheServer() {
    server.answer("slow", () -> null);
    long id = client.send(Request.query("select * from slow"));
    await().until(() -> !batches().isEmpty());
    client.cancel(id);
    await().untilAsserted(() -> assertThat(batches()).contains(TdsStandIn.ATTENTION));
    assertThat(client.query("select name from people").cell()).isEqualTo("Ada");
  }

  @Test
  void aServerThatNeverAnswersIsLeftAtTheTimeLimit() {
    server.answer("slow", () -> null);
    try (McpClient limited =
        McpClient.start(
            McpClient.Mode.JAR, Map.of("DB_URL", server.url(), "DB_QUERY_TIMEOUT_MS", "2000"))) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !limited.query("select name from people").isError());
      server.frozen = true;
      limited.query("select * from slow").error(ErrorKind.TIMED_OUT);
      assertThat(batches()).contains(TdsStandIn.ATTENTION);
    }
  }

  @Test
  void aDroppedConnectionIsReplacedUnnoticed() throws IOException {
    client.query("select name from people").ok();
    server.dropConnections();
    assertThat(client.query("select name from people").cell()).isEqualTo("Ada");
  }

  @Test
  void aPlanIsAskedForInBatchesOfItsOwn() throws IOException {
    String plan = SqlServerPlansTest.plan();
    server.answer(
        "from orders",
        () -> new TdsTokens().result("Microsoft SQL Server 2005 XML Showplan", plan));
    assertThat(client.call("explain_query", "query", "select * from orders").ok())
        .contains("Clustered Index Scan o", "not run");
    assertThat(batches())
        .startsWith(
            "SET SHOWPLAN_XML ON", contained("select * from orders"), "SET SHOWPLAN_XML OFF");

    server.received.clear();
    server.answer(
        "from orders",
        () ->
            new TdsTokens()
                .result("id", "1", "2")
                .result("Microsoft SQL Server 2005 XML Showplan", plan));
    assertThat(client.call("explain_query", "query", "select * from orders", "analyze", true).ok())
        .contains("actual 12");
    assertThat(batches())
        .startsWith(
            "SET STATISTICS XML ON", contained("select * from orders"), "SET STATISTICS XML OFF");
  }

  @Test
  void aLockChainNamesItsRootAndAMissingRightItsGrant() {
    server.answer(
        "dm_exec_requests",
        () ->
            new TdsTokens()
                .result(
                    List.of("id", "state", "statement", "blocked_by", "stop_command"),
                    List.of(
                        List.of("51", "idle_in_transaction", "update t set v = 1", "", "KILL 51;"),
                        List.of("52", "running", "select * from t", "[\"51\"]", "KILL 52;"))));
    assertThat(client.call("diagnose", "topic", "locks").ok())
        .contains("root blocker 51", "KILL 51;");
    assertThat(batches())
        .hasSize(2)
        .allMatch(batch -> batch.startsWith("SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED;"));

    server.answer(
        "dm_exec_requests",
        () -> new TdsTokens().message(300, 14, "VIEW SERVER STATE permission was denied"));
    assertThat(client.call("diagnose", "topic", "activity").ok())
        .contains("NOT CHECKED", "GRANT VIEW SERVER STATE");
  }

  @Test
  void aDatabaseNameStaysAName() {
    client.call("run_query", "query", "select name from people", "database", "a;user=sa}").ok();
    assertThat(server.logins)
        .contains(new TdsStandIn.Login("app", "mcp-db-server", "a;user=sa}", true, true));
  }

  @Test
  void aRejectedLoginAndAnUnknownDatabaseAreToldApart() {
    server.rejectLogins(18456, "Login failed for user 'app'.");
    assertThat(
            client
                .call("run_query", "query", "select 1", "database", "a")
                .error(ErrorKind.CANNOT_CONNECT))
        .contains("login", "rejected")
        .doesNotContain("secret-1", "ClientConnectionId");
    server.rejectLogins(4060, "Cannot open database");
    assertThat(
            client
                .call("run_query", "query", "select 1", "database", "b")
                .error(ErrorKind.CANNOT_CONNECT))
        .contains("\"b\" does not exist");
  }

  @Test
  void certificatesAreVerifiedAlsoInStrictMode() throws IOException {
    TestAuthority.get().assertVerifiedAt(server.url());
    String strict = server.url().replace("127.0.0.1", "localhost") + "?encrypt=strict";
    client.call("connect", "url", strict + "&sslrootcert=" + TestAuthority.get().authority()).ok();
    assertThat(client.call("connect", "url", strict).error(ErrorKind.CANNOT_CONNECT))
        .contains("TLS");
    assertThat(
            client
                .call("connect", "url", server.url() + "?encrypt=true")
                .error(ErrorKind.CANNOT_CONNECT))
        .contains("TLS", "trustServerCertificate=true");
  }

  @Test
  void thePasswordGoesInTheClearOnlyWhenTheUrlAllowsIt()
      throws IOException, GeneralSecurityException {
    try (TdsStandIn plain = new TdsStandIn(false)) {
      plain.answer("ProductVersion", () -> new TdsTokens().result("version", "SQL Server 16"));
      assertThat(client.call("connect", "url", plain.url()).error(ErrorKind.CANNOT_CONNECT))
          .contains("TLS", "sslmode=disable");
      assertThat(plain.logins).isEmpty();
      client.call("connect", "url", plain.url() + "?sslmode=prefer").ok();
      client.call("connect", "url", plain.url() + "?encrypt=false").ok();
    }
  }

  @Test
  void aPreambleSharesItsBatchWithTheReadsAndNoSettingOutlivesIt() {
    server.answer("@d", () -> new TdsTokens().result("a", "1").result("b", "2"));
    assertThat(
            client
                .query(
                    "SET NOCOUNT ON; DECLARE @d date='2024-01-01' SELECT a FROM t WHERE d>=@d; select @d")
                .blocks())
        .hasSize(2);
    assertThat(batches())
        .containsExactly(
            contained(
                "SET NOCOUNT ON;DECLARE @d date='2024-01-01';SELECT TOP (101) a FROM t WHERE d>=@d\n;select TOP (101) @d"));
    int logins = server.logins.size();
    client.query("SET DATEFIRST 1; select name from people").ok();
    client.query("select name from people").ok();
    assertThat(server.logins).hasSize(logins + 1);
  }

  @Test
  void aViewThatReachesAnotherServerIsRefusedAndRowSecurityIsNamed() {
    List<String> columns = List.of("mention", "kind", "schema_name", "name", "body", "is_filtered");
    server.answer(
        TdsStandIn.DEFINITIONS,
        () ->
            new TdsTokens()
                .result(
                    columns,
                    List.of(
                        List.of(
                            "0",
                            "view",
                            "dbo",
                            "v",
                            "create view v as select * from openquery(s, 'x')",
                            "0"))));
    assertThat(client.query("select * from v").error(ErrorKind.REFUSED))
        .contains("the view dbo.v", "OPENQUERY");
    assertThat(batches()).isEmpty();
    server.answer(
        TdsStandIn.DEFINITIONS,
        () ->
            new TdsTokens()
                .result(columns, List.of(List.of("0", "table", "dbo", "people", "SELECT 1", "1"))));
    assertThat(client.query("select name from people").status())
        .contains("row security filters dbo.people");
  }
}
