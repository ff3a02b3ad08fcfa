package mcpdb.schema.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What the rows, views and recorded statements of a real database say about its joins. */
class JoinsIT {
  static Stream<Named<SqlDatabase>> engines() {
    return Stream.of(
            PostgresDatabase.INSTANCE,
            MysqlDatabase.MYSQL,
            MysqlDatabase.MARIADB,
            SqliteDatabase.INSTANCE)
        .map(each -> Named.of(each.dialect(), each));
  }

  private static McpClient on(String url) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url));
  }

  private static String find(McpClient client, String... tables) {
    return client.call("find_joins", "tables", List.of(tables)).ok();
  }

  private static String count(McpClient client, String reply) {
    return client.query("select count(*)\n" + reply.substring(0, reply.indexOf("\n\n"))).cell();
  }

  private static String fill(SqlDatabase database, String table, String values, int rows) {
    return "insert into " + table + " select " + values + " from " + database.series(rows);
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aMandatoryOwningKeyBeatsAnOptionalOne(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table pipelines (id int primary key)",
                "create table builds (id int primary key, auto_canceled_by_id int, commit_id int not null, foreign key (auto_canceled_by_id) references pipelines (id) on delete set null, foreign key (commit_id) references pipelines (id) on delete cascade)"))) {
      assertThat(find(client, "builds", "pipelines"))
          .startsWith("FROM builds b\nJOIN pipelines p ON b.commit_id = p.id")
          .contains("Why: declared key.", "auto_canceled_by_id");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aPopulatedBridgeBeatsAnEmptyOneThatLooksBetter(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table users (id int primary key)",
                "create table projects (id int primary key)",
                "create table user_projects (user_id int, project_id int, primary key (user_id, project_id))",
                "create table seats (id int primary key, user_id int, project_id int, level int)",
                fill(database, "users", "n", 50),
                fill(database, "projects", "n", 50),
                fill(database, "seats", "n, n, 51 - n, 1", 50)))) {
      String reply = find(client, "users", "projects");
      assertThat(reply)
          .startsWith("FROM users u\nJOIN seats s")
          .contains("50 of 50 sampled values found", "to use it): user_projects.");
      assertThat(count(client, reply)).isEqualTo("50");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aKeyWhoseValuesDoNotMatchIsRuledOut(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table customer (id int primary key)",
                "create table charge (id int primary key, customer_id int)",
                fill(database, "customer", "n", 30),
                fill(database, "charge", "n, n + 9000", 30)))) {
      assertThat(
              client
                  .call("find_joins", "tables", List.of("charge", "customer"))
                  .error(ErrorKind.NOT_FOUND))
          .contains(
              "Ruled out by their values: charge.customer_id to customer (0 of 30 sampled values found)");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aPolymorphicLinkTakesItsTypeFromTheRows(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table projects (id int primary key)",
                "create table issues (id int primary key, project_id int)",
                "create table labels (id int primary key, project_id int)",
                "create table label_links (id int primary key, label_id int, target_id int, target_type varchar(40))",
                fill(database, "projects", "n", 1),
                fill(database, "issues", "n, 1", 9),
                fill(database, "labels", "n, 1", 9),
                fill(
                    database,
                    "label_links",
                    "n, n, n, case when n < 4 then "
                        + (database.syntax().hasBackslashEscapes()
                            ? "'App\\\\Issue'"
                            : "'App\\Issue'")
                        + " else 'Epic' end",
                    9)))) {
      String reply = find(client, "issues", "labels");
      assertThat(reply).startsWith("FROM issues i\nJOIN label_links");
      assertThat(count(client, reply)).isEqualTo("3");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aViewShowsAKeyThatNoNameReveals(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table kna (knr varchar(9) primary key)",
                "create table vbak (vbeln int primary key, bstnk varchar(9))",
                "create view sales as select v.vbeln from vbak v left join kna on kna.knr = v.bstnk"))) {
      assertThat(find(client, "vbak", "kna"))
          .startsWith("FROM vbak v\nJOIN kna k ON v.bstnk = k.knr")
          .contains("used by the view sales");
    }
  }

  static Stream<Named<SqlDatabase>> recording() {
    return engines().limit(2);
  }

  @ParameterizedTest
  @MethodSource("recording")
  void recordedStatementsShowOneToo(SqlDatabase database) {
    String url =
        database.fresh(
            "create table kna (knr int primary key)",
            "create table vbak (vbeln int primary key, bstnk int)",
            fill(database, "kna", "n", 30),
            fill(database, "vbak", "n, n", 30));
    if (database.equals(PostgresDatabase.INSTANCE)) {
      database.execute(
          url, "create schema watch", "create extension pg_stat_statements schema watch");
    } else {
      // Other tests may have filled it.
      database.execute(url, "truncate performance_schema.events_statements_summary_by_digest");
    }
    for (int i = 0; i < 3; i++) {
      database.cells(
          url, "select count(*) from vbak a, kna as b where a.bstnk = b.knr and a.vbeln > " + i);
    }
    try (McpClient client = on(url)) {
      assertThat(find(client, "vbak", "kna"))
          .startsWith("FROM vbak v\nJOIN kna k ON v.bstnk = k.knr")
          .contains("used in 3 recorded calls (30 of 30 sampled values found)");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aMaskedColumnIsNotSampled(SqlDatabase database) {
    String url =
        database.fresh(
            "create table customer (id int primary key)",
            "create table charge (id int primary key, customer_id int)",
            fill(database, "customer", "n", 3),
            fill(database, "charge", "n, n", 3));
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "charge.customer_id"))) {
      assertThat(find(client, "charge", "customer")).contains("values not checked");
    }
  }

  @Test
  void clickhouseChecksValuesToo() {
    ClickhouseDatabase database = ClickhouseDatabase.INSTANCE;
    try (McpClient client =
        on(
            database.fresh(
                "create table site (id UInt32) engine MergeTree order by id",
                "create table hit (id UInt32, site_id UInt32) engine MergeTree order by id",
                fill(database, "site", "n", 30),
                fill(database, "hit", "n, n", 20)))) {
      String reply = find(client, "hit", "site");
      assertThat(reply).contains("h.site_id = s.id", "20 of 20 sampled values found");
      assertThat(count(client, reply)).isEqualTo("20");
    }
  }

  static Stream<Arguments> withArrays() {
    return Stream.of(
        Arguments.argumentSet(
            "postgres", PostgresDatabase.INSTANCE, "int[]", "array[n, n + 1]", ""),
        Arguments.argumentSet(
            "clickhouse",
            ClickhouseDatabase.INSTANCE,
            "Array(Int32)",
            "[n, n + 1]",
            " engine MergeTree order by id"));
  }

  @ParameterizedTest
  @MethodSource("withArrays")
  void anArrayOfKeysIsJoinedInBothDirections(
      SqlDatabase database, String type, String pair, String engine) {
    try (McpClient client =
        on(
            database.fresh(
                "create table site (id int)" + engine,
                "create table tag (id int, site_id int)" + engine,
                "create table post (id int, site_id int, tag_ids " + type + ")" + engine,
                fill(database, "site", "n", 1),
                fill(database, "tag", "n, 1", 10),
                fill(database, "post", "n, 1, " + pair, 10)))) {
      String reply = find(client, "post", "tag");
      assertThat(reply)
          .startsWith("FROM post")
          .contains(
              "10 of 11 sampled values found",
              "many tag per post",
              "1 of 20 sampled elements of post.tag_ids",
              "repeated")
          .doesNotContain("LEFT JOIN tag");
      assertThat(count(client, reply)).isEqualTo("19");
      assertThat(count(client, find(client, "tag", "post"))).isEqualTo("19");
    }
  }

  @Test
  void aViewShowsAnArrayThatNoNameRevealsAndABridgeBeatsItsCopyInAnArray() {
    try (McpClient client =
        on(
            PostgresDatabase.INSTANCE.fresh(
                "create table tag (id int primary key)",
                "create table post (id int primary key, tag_ids int[])",
                "create table post_tag (post_id int, tag_id int, primary key (post_id, tag_id))",
                "create table page (id int primary key, marks int[])",
                "create view marked as select p.id from page p join tag t on t.id = any (p.marks)"))) {
      assertThat(find(client, "post", "tag")).contains("\nJOIN post_tag", "tag_ids");
      assertThat(find(client, "page", "tag"))
          .startsWith("FROM page p\nJOIN tag t ON t.id = ANY (p.marks)")
          .contains("used by the view marked");
    }
  }

  @Test
  void anArrayOfNumbersWithoutAMarkerIsAGuessAndOneOfCodesIsAKey() {
    try (McpClient client =
        on(
            PostgresDatabase.INSTANCE.fresh(
                "create table scores (id int primary key)",
                "create table countries (code text primary key)",
                "create table games (id int primary key, scores int[], country_codes text[])",
                "create table rounds (id int primary key, game_id int not null, replayed_game_ids int[])",
                "insert into scores select generate_series(1, 99)",
                "insert into games (id, scores) select n, array[n] from generate_series(1, 50) n"))) {
      assertThat(find(client, "games", "scores")).startsWith("-- A guess");
      assertThat(find(client, "games", "countries")).contains("ON c.code = ANY (g.country_codes)");
      assertThat(find(client, "rounds", "games"))
          .contains("r.game_id = g.id", "rounds.replayed_game_ids as an array of games.id");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aZeroIsALostRowOnlyIfTheParentLacksIt(SqlDatabase database) {
    String url =
        database.fresh(
            "create table customer (id int primary key)",
            "create table charge (id int primary key, customer_id int not null)",
            fill(database, "customer", "n", 9),
            fill(database, "charge", "n, n - 1", 10));
    try (McpClient client = on(url)) {
      assertThat(find(client, "charge", "customer"))
          .contains("1 of 10 sampled rows of charge hold 0");
      database.execute(url, "insert into customer values (0)");
      assertThat(find(client, "charge", "customer"))
          .contains("10 of 10 sampled values found")
          .doesNotContain("lost");
    }
  }

  @Test
  void aNoteMayNameAnArrayAsTheReplyDoes(@TempDir Path folder) throws IOException {
    String url =
        PostgresDatabase.INSTANCE.fresh(
            "create table product (id int primary key)",
            "create table kit (id int primary key, parts int[])");
    Path notes = folder.resolve("kit.md");
    for (String join :
        List.of(
            "kit.parts = product.id",
            "product.id = ANY (kit.parts)",
            "arrayJoin(kit.parts) = product.id")) {
      Files.writeString(notes, "join " + join);
      try (McpClient client =
          McpClient.start(
              McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_NOTES", notes.toString()))) {
        assertThat(find(client, "kit", "product"))
            .contains("p.id = ANY (k.parts)", "the team's note");
      }
    }
  }

  @Test
  void aTypeThatOnlyLooksLikeAnArrayIsNotJoined() {
    try (McpClient client =
        on(
            SqliteDatabase.INSTANCE.fresh(
                "create table tag (id int primary key)",
                "create table post (id int primary key, tag_ids integer[])"))) {
      assertThat(
              client
                  .call("find_joins", "tables", List.of("post", "tag"))
                  .error(ErrorKind.NOT_FOUND))
          .contains("post.tag_ids");
    }
  }

  @Test
  void mongoGetsLookupsThatRunFromNamesAndFromValues() {
    String ada = "'65f000000000000000000001'";
    String pen = "{$oid: '65f000000000000000000002'}";
    String ink = "{$oid: '65f000000000000000000003'}";
    String url =
        MongoTestDatabase.INSTANCE.create(
            "{insert: 'users', documents: [{_id: {$oid: " + ada + "}}]}",
            "{insert: 'products', documents: [{_id: " + pen + "}, {_id: " + ink + "}]}",
            "{insert: 'orders', documents: [{_id: 1, userId: "
                + ada
                + ", items: [{productId: "
                + pen
                + ", n: 1}, {productId: "
                + ink
                + ", n: 2}]}]}",
            "{insert: 'prizes', documents: [{_id: 1, what: " + ink + "}]}");
    try (McpClient client = on(url)) {
      Map.of(
              List.of("orders", "users", "products"),
              2,
              List.of("users", "products"),
              2,
              List.of("prizes", "products"),
              1)
          .forEach(
              (names, rows) -> {
                String reply = find(client, names.toArray(String[]::new));
                assertThat(reply)
                    .startsWith("// aggregate on " + names.get(0))
                    .contains("$lookup", "found)");
                assertThat(
                        client
                            .call(
                                "aggregate",
                                "collection",
                                names.get(0),
                                "pipeline",
                                reply.substring(0, reply.indexOf("\n\n")))
                            .body()
                            .lines())
                    .as(reply)
                    .hasSize(rows);
              });
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aCompositeKeyIsCheckedWhole(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table tenants (id int primary key)",
                "create table accounts (tenant_id int, id int, primary key (tenant_id, id))",
                "create table charges (id int primary key, tenant_id int, account_id int)",
                fill(database, "tenants", "n", 30),
                fill(database, "accounts", "n, n", 30),
                fill(database, "charges", "n, 31 - n, n", 30)))) {
      assertThat(find(client, "charges", "accounts"))
          .startsWith("-- Sums and counts will be wrong")
          .contains("Ruled out by their values: charges.tenant_id+account_id to accounts (0 of 30");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void repeatedKeysAndOrphansAreAnnounced(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table regions (id int)",
                "create table offices (id int primary key, region_id int not null)",
                fill(database, "regions", "n", 8),
                fill(database, "regions", "n", 8),
                fill(database, "offices", "n, n", 10)))) {
      assertThat(find(client, "offices", "regions"))
          .startsWith("-- Sums and counts will be wrong: regions has several rows for one id")
          .contains("Rows are lost: 2 of 10 sampled rows of offices");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void everySpellingOfATypeWhoseIdsMatchIsKept(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table posts (id int primary key)",
                "create table flags (id int primary key, flaggable_id int, flaggable_type varchar(20))",
                fill(database, "posts", "n", 9),
                fill(
                    database,
                    "flags",
                    "n, case when n > 6 then n + 500 else n end, case when n > 6 then 'Forum::Post' when n > 3 then 'posts' else 'Post' end",
                    9)))) {
      String reply = find(client, "flags", "posts");
      assertThat(reply).contains("flaggable_type IN ('Post', 'posts')");
      assertThat(count(client, reply)).isEqualTo("6");
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aKeyThatIsKeptAsTextIsJoinedWithACast(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table users (id int primary key)",
                "create table tickets (id int primary key, user_id varchar(9))",
                fill(database, "users", "n", 9),
                fill(database, "tickets", "n, concat(n, '')", 5)))) {
      String reply = find(client, "tickets", "users");
      assertThat(reply).contains("5 of 5 sampled values found");
      assertThat(count(client, reply)).isEqualTo("5");
    }
  }

  @Test
  void mongoJoinsIdsThatAreKeptInTwoTypes() {
    String id = "'65f000000000000000000001'";
    try (McpClient client =
        on(
            MongoTestDatabase.INSTANCE.create(
                "{insert: 'users', documents: [{_id: {$oid: " + id + "}}]}",
                "{insert: 'carts', documents: [{userId: {$oid: "
                    + id
                    + "}}, {userId: {$oid: "
                    + id
                    + "}}, {userId: "
                    + id
                    + "}]}"))) {
      for (List<String> names : List.of(List.of("carts", "users"), List.of("users", "carts"))) {
        String reply = find(client, names.get(0), names.get(1));
        assertThat(
                client
                    .call(
                        "aggregate",
                        "collection",
                        names.get(0),
                        "pipeline",
                        reply.substring(0, reply.indexOf("\n\n")))
                    .body()
                    .lines())
            .as(reply)
            .hasSize(3);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void theReplySaysWhatItsSampleLeftOut(SqlDatabase database) {
    try (McpClient client =
        on(
            database.fresh(
                "create table plans (id int)",
                "create table subs (id int primary key, plan_id int not null)",
                "create table hooks (id int primary key, plan_id int not null)",
                fill(database, "plans", "n", 3),
                fill(database, "subs", "n, n % 2", 1200)))) {
      assertThat(find(client, "subs", "plans"))
          .contains(
              "500 of 1000 sampled rows of subs hold 0",
              "Only the first 1000 rows",
              "No key makes these unique, so rows may multiply: plans.id");
      assertThat(find(client, "hooks", "plans")).contains("no rows to check");
    }
  }

  @Test
  void aKeyThatWasNeverValidatedIsChecked() {
    SqlDatabase database = PostgresDatabase.INSTANCE;
    try (McpClient client =
        on(
            database.fresh(
                "create table plans (id int primary key)",
                "create table subs (id int primary key, plan_id int not null)",
                fill(database, "plans", "n", 5),
                fill(database, "subs", "n, n", 10),
                "alter table subs add foreign key (plan_id) references plans not valid"))) {
      assertThat(find(client, "subs", "plans"))
          .contains("declared key that is not enforced", "Rows are lost: 5 of 10");
    }
  }

  @Test
  void mongoKeepsOnlyTheElementsThatReferToTheDocument() {
    try (McpClient client =
        on(
            MongoTestDatabase.INSTANCE.create(
                "{insert: 'products', documents: [{_id: 1}, {_id: 2}]}",
                "{insert: 'orders', documents: [{_id: 1, items: [{productId: 1, qty: 10}, {productId: 2, qty: 1}]}]}"))) {
      String reply = find(client, "products", "orders");
      String stages = reply.substring(reply.indexOf('['), reply.indexOf("]\n\n"));
      assertThat(
              client
                  .call(
                      "aggregate",
                      "collection",
                      "products",
                      "pipeline",
                      stages + ",{$group:{_id:'$_id',sold:{$sum:'$orders.items.qty'}}}]")
                  .ok())
          .contains("{\"_id\":1,\"sold\":10}", "{\"_id\":2,\"sold\":1}");
    }
  }
}
