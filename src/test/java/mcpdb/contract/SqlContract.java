package mcpdb.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.Needs;
import mcpdb.testing.RowCounter;
import mcpdb.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every SQL engine adds to the contract. */
public interface SqlContract extends Contract {
  @Override
  SqlDatabase database();

  @ParameterizedTest
  @EnumSource
  default void aBusinessTermLeadsToItsTableInThreeCalls(Mode mode) {
    McpClient client = client(mode);
    String table = client.call("search_schema", "text", "用户信息表").cell();
    assertThat(client.call("describe_table", "tables", List.of(table)).ok())
        .contains("user_info", "用户信息表");
    assertThat(client.query("select count(*) from " + table).cell()).matches("\\d+");
  }

  @ParameterizedTest
  @EnumSource
  default void valuesComeBackExactly(Mode mode) {
    database()
        .exactValues()
        .forEach(
            (expression, cell) ->
                assertThat(client(mode).query("select " + expression + " as x").cell())
                    .as(expression)
                    .isEqualTo(cell));
  }

  @Test
  default void nullTheEmptyStringAndEqualColumnNamesStayApart() {
    assertThat(client().query("select null as a, '' as b, 'NULL' as c, 'Li, \"Na\"' as d").body())
        .isEqualTo("a,b,c,d\nNULL,\"\",\"NULL\",\"Li, \"\"Na\"\"\"");
    assertThat(
            client()
                .query(
                    "select a.id, b.id from people a join people b on b.id = 2 and b.id = a.id + 1")
                .rows())
        .containsExactly(List.of("1", "2"));
    assertThat(client().query("select name from people where id < 0").ok())
        .startsWith("name\n\n0 rows · default");
  }

  @Test
  default void ordinaryReadsRun() {
    Needs.version(database().url(), "MySQL 8.0", "WITH and JSON_TABLE");
    Needs.version(database().url(), "PostgreSQL 13", "gen_random_uuid");

    assertThat(SharedData.cases("allowed", database().dialect()))
        .isNotEmpty()
        .allSatisfy(sql -> client().query(sql).ok());
  }

  @Test
  default void aCappedReadStopsAtTheCap() {
    Answer answer = client().query(database().failsIfReadToTheEnd());
    assertThat(answer.rows()).hasSize(100);
    assertThat(answer.status()).startsWith("100 rows").contains("more rows exist", "max_rows");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/* note */ select id from big",
        "with x as (select id from big) select * from x",
        "select id from t union all select id from big",
        "select id from big order by id desc"
      })
  default void theCapHoldsWhateverTheStatementLooksLike(String sql) {
    if (sql.startsWith("with")) {
      Needs.version(database().url(), "MySQL 8.0", "WITH");
    }
    Answer answer = client().call("run_query", "query", sql, "max_rows", "7");
    assertThat(answer.rows()).hasSize(7);
    assertThat(answer.status()).contains("more rows exist");
  }

  @Test
  default void eachStatementGetsItsOwnBlockAndNoneRunsIfOneIsRefused() {
    assertThat(client().query("select 1 as a; select 2 as b;").blocks())
        .satisfiesExactly(
            a -> assertThat(a).startsWith("a\n1\n"), b -> assertThat(b).startsWith("b\n2\n"));
    client().query("select * from no_such_table; delete from t").error(ErrorKind.REFUSED);
  }

  @Test
  default void unknownTablesAndColumnsComeBackWithTheClosestNames() {
    assertThat(client().query("select * from poeple").error(ErrorKind.QUERY_FAILED))
        .contains("Closest: people");
    assertThat(client().query("select p.nmae from people p").error(ErrorKind.QUERY_FAILED))
        .contains("Closest: people.name");
  }

  @Test
  default void aTableCreatedAMomentAgoIsFound() {
    String url = database().url();
    assertThat(client().call("search_schema", "text", "latecomer").rows()).isEmpty();
    database().execute(url, "create table latecomer (id int primary key)");
    assertThat(client().call("search_schema", "text", "latecomer").cell()).isEqualTo("latecomer");
    database().execute(url, "drop table latecomer");
  }

  @Test
  default void awkwardNamesWorkAsTheyArePrinted() {
    List<String> names = List.of("Order Items", "订单", "select", "it's");
    String url =
        database()
            .fresh(
                names.stream()
                    .map(
                        name ->
                            "create table "
                                + database().syntax().quote(name)
                                + " (id int primary key)")
                    .toArray(String[]::new));
    try (McpClient client = McpClient.on(url)) {
      List<String> listed =
          client.call("list_tables").rows().stream().map(row -> row.get(0)).toList();
      assertThat(listed).containsExactlyInAnyOrderElementsOf(names);
      for (String name : listed) {
        String quoted = database().syntax().quote(name);
        for (String spelling : List.of(name, quoted, name.toUpperCase(Locale.ROOT))) {
          assertThat(client.call("describe_table", "tables", List.of(spelling)).ok())
              .contains(" " + quoted);
          client.call("sample_table", "table", spelling).ok();
        }
      }
    }
  }

  @Test
  default void aOneMegabyteStatementAndALongInListWork() {
    String items =
        IntStream.rangeClosed(1, 20_000).mapToObj(String::valueOf).collect(joining(", "));
    assertThat(
            client().query("select name from people where id = 1 and id in (" + items + ")").cell())
        .isEqualTo("Ada");
    assertThat(
            client()
                .query(
                    "select name from people where id = 1 and name <> '"
                        + "x".repeat(1 << 20)
                        + "'")
                .cell())
        .isEqualTo("Ada");
  }

  @Test
  default void aThousandColumnsAreDescribedAndRead() {
    String columns = IntStream.range(1, 1000).mapToObj(i -> ", c" + i + " int").collect(joining());
    try (McpClient client =
        McpClient.on(
            database()
                .fresh(
                    "create table wide (id int primary key" + columns + ")",
                    "insert into wide (id) select n from " + database().series(50)))) {
      assertThat(client.call("describe_table", "tables", "wide").ok()).contains("c999");
      Answer rows = client.query("select * from wide");
      assertThat(rows.rows().get(0)).hasSize(1000);
      assertThat(rows.status()).contains("more rows exist");
    }
  }

  @Test
  default void aPlanIsShownWithoutRunningAndAWriteIsNeverSent() {
    assertThat(client().call("explain_query", "query", "select * from big where id > 5").ok())
        .contains("big", "not run");

    Needs.version(database().url(), "MySQL 8.0.18", "EXPLAIN ANALYZE");
    Object before = database().fingerprint();
    assertThat(
            client()
                .call("explain_query", "query", "delete from t where v = 1", "analyze", true)
                .status())
        .contains("the DELETE was not sent");
    assertThat(client().call("explain_query", "query", "update t set v = 0 where id = ?").status())
        .contains("the UPDATE was not sent");
    client()
        .call("explain_query", "query", "insert into t values (3, 3)", "analyze", true)
        .error(ErrorKind.REFUSED);
    assertThat(database().fingerprint()).isEqualTo(before);
  }

  @Test
  default void aMillionTypedRowsStreamThroughAHeapThatCouldNotHoldThem() {
    assertThat(
            RowCounter.inSmallHeap(
                database().url(), "select id, '" + "x".repeat(60) + "' as filler from big"))
        .isEqualTo("[NUMBER, TEXT] 1000000");
  }

  @Test
  default void theStatementThatFailsAmongSeveralIsNamedAndTheNextCallIsUnharmed() {
    assertThat(
            client()
                .query("select 1 as a; select nmae from people; select 3 as c")
                .error(ErrorKind.QUERY_FAILED))
        .contains("This was statement 2 of 3.", "Closest: people.name");
    assertThat(
            client()
                .query(
                    "select id from big; select name from people where id = 1; select id from big")
                .blocks())
        .satisfiesExactly(
            first -> assertThat(first).contains("100 rows", "more rows exist"),
            second -> assertThat(second).startsWith("name\nAda\n"),
            third -> assertThat(third).contains("100 rows", "more rows exist"));
  }
}
