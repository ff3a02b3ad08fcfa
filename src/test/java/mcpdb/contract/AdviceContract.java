package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Advised;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import org.junit.jupiter.api.Test;

/** Index advice, checked against what the engine's planner then does. */
public interface AdviceContract extends Contract {
  @Override
  SqlDatabase database();

  String refreshStatistics(String table);

  private String shop() {
    return database()
        .fresh(
            "create table buyer (id integer primary key, email varchar(40), region int)",
            "insert into buyer select n, concat('b', n, '@shop.example'), n % 500 from "
                + database().series(30_000),
            "create table sale (id integer primary key, buyer_ref int, store int, state varchar(10), made int, total int, code varchar(20))",
            "insert into sale select n, 1 + n % 10000, n % 300, concat('s', n % 40), n, n * 7 % 9973, concat('c', n) from "
                + database().series(40_000),
            refreshStatistics("buyer"),
            refreshStatistics("sale"));
  }

  @Test
  default void theAdvisedIndexIsUsedAndThenNoOtherIsAdvised() {
    String url = shop();
    List<String> slow =
        List.of(
            "select * from buyer where email = 'b77@shop.example'",
            "select * from sale where code in ('c5', 'c6') or code = 'c9'",
            "select count(*) from sale s where s.store = 17 and s.state = 's17'",
            "select * from sale where total between 100 and 110",
            "select * from sale where state = 's3' and made > 39900",
            "select * from sale order by made desc limit 10",
            "select * from buyer where region = 7 order by email limit 5",
            "select s.total from buyer b join sale s on s.buyer_ref = b.id where b.id = 42");
    try (McpClient client = McpClient.on(url)) {
      List<String> advised =
          slow.stream()
              .map(sql -> explain(client, sql))
              .map(
                  reply ->
                      newIndexes(reply).findFirst().orElseThrow(() -> new AssertionError(reply)))
              .toList();
      assertThat(advised.get(4)).endsWith("(state, made);");
      for (int i = 0; i < slow.size(); i++) {
        database()
            .execute(url, advised.get(i), refreshStatistics("buyer"), refreshStatistics("sale"));
        assertThat(explain(client, slow.get(i)))
            .contains("using " + Advised.name(advised.get(i)))
            .doesNotContain("CREATE INDEX");
      }
      for (String fine :
          List.of(
              "select * from sale where id = 9",
              "select * from sale where id > 39990",
              "select count(*) from sale",
              "select * from sale limit 5",
              "select * from sale order by id limit 5",
              "select * from sale where made > 5",
              "select * from sale s join buyer b on b.id = s.buyer_ref where s.code = 'c1'",
              "select store, sum(total) from sale group by store")) {
        assertThat(explain(client, fine)).doesNotContain("CREATE INDEX");
      }
    }
  }

  @Test
  default void anIndexThatGivesOnlyPartOfTheOrderIsNotTakenForEnough() {
    Needs.version(database().url(), "MySQL 8.0", "descending indexes");

    String url = shop();
    database()
        .execute(
            url,
            "update sale set store = id % 2",
            "create index by_store on sale (store, total)",
            refreshStatistics("sale"));
    try (McpClient client = McpClient.on(url)) {
      assertThat(explain(client, "select * from sale order by store desc, total desc limit 5"))
          .doesNotContain("CREATE INDEX");
      assertThat(follow(client, url, "select * from sale order by store, total desc limit 5"))
          .singleElement()
          .asString()
          .endsWith("(store, total DESC);");
      assertThat(follow(client, url, "select * from sale order by store, made limit 5"))
          .singleElement()
          .asString()
          .endsWith("(store, made);");
      assertThat(
              explain(
                  client,
                  "select * from sale where store in (0, 1) order by buyer_ref desc limit 5"))
          .doesNotContain("(store, buyer_ref)");
    }
  }

  @Test
  default void eachUseOfATableGetsItsOwnAdviceAndNoSelectiveScanPassesAsFine() {
    Needs.version(database().url(), "MySQL 8.0", "WITH");

    String url = shop();
    database().execute(url, "create view sold as select * from sale");
    try (McpClient client = McpClient.on(url)) {
      Map.of(
              "select id from sale where made = 1 union select id from sale where total = 2",
                  List.of("(made);", "(total);"),
              "select id from sale t where made = 1 union select id from buyer t where region = 2",
                  List.of("sale (made);", "buyer (region);"),
              "select * from sale where made = 1 or total = 2 or id = 3",
                  List.of("(made);", "(total);"),
              "with sale as (select max(id) as made from buyer) select * from sale where made = 1",
                  List.<String>of())
          .forEach(
              (sql, endings) -> {
                List<String> advised = newIndexes(explain(client, sql)).toList();
                assertThat(advised).as(sql).hasSameSizeAs(endings);
                endings.forEach(
                    ending -> assertThat(advised).anyMatch(line -> line.endsWith(ending)));
              });
      assertThat(explain(client, "select * from sale where code like 'c1234%'"))
          .startsWith("WARNING: full scan of sale")
          .contains("CREATE INDEX");
      assertThat(explain(client, "select * from sold where made = 1"))
          .contains("inside a view were not judged");
    }
  }

  @Test
  default void aDefeatedIndexAndAMissingJoinConditionAreNamed() {
    String url = shop();
    database().execute(url, "create index buyer_email on buyer (email)");
    try (McpClient client = McpClient.on(url)) {
      assertThat(explain(client, "select * from buyer where lower(email) = 'x'"))
          .contains("a function defeats the index buyer_email");

      Needs.version(database().url(), "MySQL 8.0.18", "EXPLAIN ANALYZE");
      assertThat(
              client
                  .call(
                      "explain_query",
                      "query",
                      "select * from buyer where email like '%7@shop.example'",
                      "analyze",
                      true)
                  .ok())
          .contains("a leading wildcard defeats");
      assertThat(explain(client, "select * from buyer b, sale s"))
          .startsWith("CRITICAL: a join with no condition");
    }
  }

  @Test
  default void redundantIndexesAreFoundButNoConstraintIsCalledDroppable() {
    String url =
        database()
            .fresh(
                "create table item (id int not null primary key, a int, b int, c int)",
                "create unique index only_a on item (a)",
                "create index wide on item (a, b)",
                "create index first_c on item (c, b)",
                "create index second_c on item (c, b)",
                "create index just_c on item (c)",
                "create index again_id on item (id)");
    try (McpClient client = McpClient.on(url)) {
      String report = client.call("diagnose", "topic", "indexes").ok();
      assertThat(report)
          .contains(
              "second_c on item(c, b) is a duplicate of first_c",
              "just_c on item(c) is redundant",
              "again_id on item(id) is a duplicate");
      assertThat(report.lines().filter(line -> line.contains("DROP")))
          .isNotEmpty()
          .noneMatch(line -> line.matches("(?i).*(only_a|primary|pkey|first_c).*"));
    }
  }

  /**
   * Runs the advised statements, and checks that the plan then uses each index and wants no more.
   */
  private List<String> follow(McpClient client, String url, String sql) {
    String reply = explain(client, sql);
    List<String> advised = Advised.statements(reply);
    assertThat(advised).as(reply).isNotEmpty();
    assertThat(reply).contains("untried (");
    advised.forEach(statement -> database().execute(url, statement));
    database().execute(url, refreshStatistics("buyer"), refreshStatistics("sale"));
    assertThat(explain(client, sql))
        .contains(advised.stream().map(statement -> "using " + Advised.name(statement)).toList())
        .doesNotContain("CREATE INDEX");
    return advised;
  }

  @Test
  default void adviceFollowsTheWorkThatIsWastedAndNotWhetherAnIndexIsUsed() {
    String url = shop();
    database()
        .execute(
            url,
            "create index by_state on sale (state)",
            "update sale set state = concat('s', id % 8)",
            refreshStatistics("sale"));
    try (McpClient client = McpClient.on(url)) {
      assertThat(explain(client, "select * from sale where state = 's1' and store = 17"))
          .containsPattern("the index by_state leaves ~\\d{4} rows of sale to fetch");
      assertThat(follow(client, url, "select * from sale where state = 's1' and store = 17"))
          .singleElement()
          .asString()
          .containsPattern("\\((store, state|state, store)\\)");
      assertThat(
              follow(
                  client, url, "select * from sale where state = 's2' order by total desc limit 5"))
          .singleElement()
          .asString()
          .endsWith("(state, total);");
      assertThat(
              follow(
                  client,
                  url,
                  "select s.total from buyer b, sale s where buyer_ref = b.id and email = 'b77@shop.example'"))
          .satisfiesExactlyInAnyOrder(
              one -> assertThat(one).endsWith("buyer (email);"),
              other -> assertThat(other).endsWith("sale (buyer_ref);"));
      assertThat(
              follow(
                  client,
                  url,
                  "select id, (select count(*) from sale s where s.made = b.id) from buyer b"))
          .singleElement()
          .asString()
          .endsWith("sale (made);");
    }
  }

  @Test
  default void placeholdersAndWritesArePlannedAndNothingChanges() {
    String url = shop();
    try (McpClient client = McpClient.on(url)) {
      for (String sql :
          List.of(
              "select * from sale where store = ? and made > ? limit ?",
              "select * from sale where store in ($1, $2) and made between $3 and $4",
              "explain select * from sale where store = :store and made >= :since for update",
              "update sale set total = 0 where store = 3 and made < 9000",
              "delete from sale where store = %s and made < %s")) {
        assertThat(explain(client, sql)).contains("sale (store, made);", "not run");
      }

      Needs.version(database().url(), "MySQL 8.0.18", "EXPLAIN ANALYZE");
      assertThat(
              client
                  .call(
                      "explain_query", "query", "delete from sale where store = 3", "analyze", true)
                  .status())
          .contains("the DELETE was not sent");
      assertThat(
              client
                  .call(
                      "explain_query",
                      "query",
                      "select * from sale where store = ?",
                      "analyze",
                      true)
                  .error(ErrorKind.INVALID_ARGUMENT))
          .contains("needs a value");
      client
          .call("explain_query", "query", "delete from sale; delete from buyer")
          .error(ErrorKind.REFUSED);
    }
    assertThat(database().cells(url, "select count(*) from sale where store = 3 and total > 0"))
        .containsExactly("134");
  }

  @Test
  default void aDayIsAdvisedAsARangeWithAnIndexThatCanBeCreated() {
    String url =
        database()
            .fresh(
                "create table visit (id integer primary key, seen timestamp)",
                "insert into visit select n, case when n < 9 then date('2024-03-01') else date('2020-01-01') end from "
                    + database().series(9000),
                refreshStatistics("visit"));
    try (McpClient client = McpClient.on(url)) {
      String reply = explain(client, "select * from visit where date(seen) = '2024-03-01'");
      assertThat(reply).contains("seen >= its start AND seen <");
      String statement = Advised.statements(reply).get(0);
      database().execute(url, statement, refreshStatistics("visit"));
      assertThat(
              explain(
                  client, "select * from visit where seen >= '2024-03-01' and seen < '2024-03-02'"))
          .contains("using " + Advised.name(statement), "no problem found");
    }
  }

  private static String explain(McpClient client, String sql) {
    return client.call("explain_query", "query", sql).ok();
  }

  private static Stream<String> newIndexes(String reply) {
    return reply.lines().filter(line -> line.startsWith("CREATE INDEX "));
  }
}
