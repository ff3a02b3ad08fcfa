package mcpdb.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mcpdb.config.TestEnvironment;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotesIT {
  private static final String NOTES =
"""
# Active customer (活跃客户)

A row of `users` with an order that was paid.

```sql
select count(distinct buyer) from orders where status = 2
```

## orders

One row for each checkout.

- join orders.buyer = users.id

### status

1 is open, 2 is paid and 3 is refunded.

## users.orders

How many there were at the last count.
""";
  @TempDir Path folder;
  private String url;

  @BeforeEach
  void seed() {
    url =
        SqliteDatabase.INSTANCE.fresh(
            "create table users (id int primary key, orders int)",
            "create table orders (id int primary key, user_id int, buyer int, status int)",
            "insert into users values (1, 0), (2, 0)",
            "insert into orders values (1, 1, 2, 2)");
  }

  private McpClient on(Path notes, String... more) {
    Map<String, String> settings =
        TestEnvironment.of(Map.of("DB_URL", url, "DB_NOTES", notes.toString()), more);
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings);
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"active customers", "活跃客户"})
  void aTermLeadsToItsSavedQueryWhichRuns(String term) throws IOException {
    try (McpClient client = on(file("notes.md", NOTES))) {
      Answer found = client.call("search_schema", "text", term);
      assertThat(found.rows().get(0))
          .containsExactly("Active customer (活跃客户)", "", "saved query", "in full below");
      assertThat(client.query(found.text().split("```(sql)?", -1)[1]).cell()).isEqualTo("1");
    }
  }

  @Test
  void aSavedQueryPassesTheSameGuard() throws IOException {
    try (McpClient client = on(file("notes.md", "# Purge\n```\ndelete from orders\n```"))) {
      client
          .query(client.call("search_schema", "text", "purge").text().split("```", -1)[1])
          .error(ErrorKind.REFUSED);
    }
  }

  @Test
  void aTableComesWithItsOwnNotesAndNamesThoseThatMentionIt() throws IOException {
    try (McpClient client = on(file("notes.md", NOTES))) {
      assertThat(client.call("describe_table", "tables", "orders").ok())
          .contains(
              "note: One row for each checkout.",
              "note on status: 1 is open",
              "search_schema): Active customer")
          .doesNotContain("How many there were");
      assertThat(client.call("search_schema", "text", "refunded").rows())
          .containsExactly(
              List.of("orders", "status", "note", "1 is open, 2 is paid and 3 is refunded."));
    }
  }

  @Test
  void aJoinInAFolderOutweighsNamesAndAnEditAppliesAtOnce() throws IOException {
    file("other.md", "# Term\nText.");
    try (McpClient client = on(folder)) {
      assertThat(client.call("find_joins", "tables", List.of("orders", "users")).ok())
          .contains("ON o.user_id = u.id");
      file("orders.md", "JOIN `users.id` = `orders.buyer`.");
      assertThat(client.call("find_joins", "tables", List.of("orders", "users")).ok())
          .startsWith("FROM orders o\nJOIN users u ON o.buyer = u.id")
          .contains("the team's note orders");
      file("other.md", "# Term\nAnother text.");
      assertThat(client.call("search_schema", "text", "term").ok()).contains("Another text.");
    }
  }

  @Test
  void aFileAsEditorsSaveItReadsAsACleanOne() throws IOException {
    String clean;
    try (McpClient client = on(file("clean.md", NOTES))) {
      clean = client.call("describe_table", "tables", List.of("orders", "users")).ok();
    }
    for (String saved :
        List.of(
            "\uFEFF" + NOTES.replace("\n", "\r\n"),
            NOTES.replace("\n", "\r"),
            NOTES.replace("# ", "#"),
            NOTES.replace("# ", "#\u00A0"),
            "---\ntitle: orders\n---\n" + NOTES,
            NOTES.replace("## orders\n", "`orders`:\n---\n"))) {
      try (McpClient client = on(file("saved.md", saved))) {
        assertThat(client.call("describe_table", "tables", List.of("orders", "users")).ok())
            .as(saved)
            .isEqualTo(clean);
      }
    }
  }

  @Test
  void aFileThatCannotBeReadIsNamedAndTheToolsGoOn() throws IOException {
    Files.writeString(folder.resolve("wide.md"), NOTES, StandardCharsets.UTF_16LE);
    file("fine.md", "# Churn\nThose who left.");
    try (McpClient client = on(folder)) {
      assertThat(client.call("search_schema", "text", "churn").ok())
          .contains("Those who left.", "wide.md: it is not UTF-8 text");
    }
    Run doctor =
        Run.jar(
            Map.of("DB_URL", url, "DB_NOTES", folder.resolve("absent.md").toString()), "doctor");
    assertThat(doctor.status()).isOne();
    assertThat(doctor.out()).contains("ERROR: notes not read", "there is no such file");
  }

  @Test
  void aNoteOnAHiddenTableIsLeftOut() throws IOException {
    try (McpClient client = on(file("notes.md", NOTES), "DB_HIDE", "orders")) {
      assertThat(client.call("search_schema", "text", "checkout refunded").rows()).isEmpty();
    }
  }

  @Test
  void doctorReportsWhatIsGoneAndWhatNoLongerPlans() throws IOException {
    Run sound =
        Run.jar(
            Map.of("DB_URL", url, "DB_NOTES", file("sound.md", NOTES).toString()),
            "doctor",
            "--strict");
    assertThat(sound.out()).contains("notes: 4 read; valid saved queries: 1");
    assertThat(sound.status()).isZero();
    Run stale =
        Run.jar(
            Map.of(
                "DB_URL",
                url,
                "DB_NOTES",
                file(
                        "stale.md",
                        NOTES.replace("buyer", "payer")
                            + "# order_lines\nGone.\n# users\n| `id` | key |\n| `tier` | level |\n## discount\nGone too.")
                    .toString()),
            "doctor",
            "--strict");
    assertThat(stale.out())
        .contains(
            "stale.md:1 (Active customer (活跃客户)): its saved query does not plan",
            "stale.md:9 (orders): orders has no column payer",
            "there is no table for order_lines",
            "users has no column tier",
            "users has no column discount");
    assertThat(stale.status()).isEqualTo(3);
  }

  @Test
  void aDbtManifestGivesDescriptionsValuesAndJoins() throws IOException {
    Path manifest =
        file(
            "manifest.json",
            """
 {"metadata": {}, "macros": {"m": {"macro_sql": "x"}}, "nodes": {
  "test.a": {"resource_type": "test", "test_metadata": {"name": "relationships", "kwargs": {"model": "{{ get_where_subquery(ref('sales')) }}", "column_name": "buyer", "to": "source('crm', 'people')", "field": "id"}}},
  "test.b": {"resource_type": "test", "test_metadata": {"name": "accepted_values", "kwargs": {"model": "{{ ref('sales') }}", "column_name": "status", "values": [1, 2]}}},
  "model.p.sales": {"resource_type": "model", "name": "sales", "alias": "orders", "schema": "dbt_dev", "description": "Checkouts.", "columns": {"status": {"description": "Its stage."}}}},
  "sources": {"s": {"resource_type": "source", "source_name": "crm", "name": "people", "identifier": "users", "schema": "raw", "description": "Everybody."}}}""");
    try (McpClient client = on(manifest)) {
      assertThat(client.call("describe_table", "tables", "orders").ok())
          .contains("note: Checkouts.", "note on status: Its stage.\n  Values: 1, 2.");
      assertThat(client.call("search_schema", "text", "everybody").cell()).isEqualTo("users");
      assertThat(client.call("find_joins", "tables", List.of("orders", "users")).ok())
          .contains("ON o.buyer = u.id");
    }
  }

  @Test
  void theSamplesNotesAreTrueToIt() {
    assertThat(Run.jar(Map.of(), "doctor", "--strict").out())
        .contains("notes: 3 read; valid saved queries: 2")
        .doesNotContain("WARNING");
  }

  @Test
  void theHandshakeNamesTheConnectionsWithoutReachingThem() throws IOException {
    String profiles =
        "{\"sales\": {\"url\": \"postgres://u:ZQ11111X@127.0.0.1:1/d\", \"description\": \"Orders since 2019\"}}";
    try (McpClient client =
        McpClient.spawn(Jar.process(Map.of("DB_URL", url, "DB_PROFILES", profiles)))) {
      assertThat(
              Json.text(
                  Json.at(
                      client.request(
                          "initialize",
                          Map.of(
                              "protocolVersion",
                              "2025-06-18",
                              "capabilities",
                              Map.of(),
                              "clientInfo",
                              Map.of("name", "test", "version", "1"))),
                      "result",
                      "instructions")))
          .containsIgnoringCase("default (sqlite, active); sales (postgresql): Orders since 2019")
          .doesNotContain("ZQ11111X");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Orders table", "📦 Orders", "Table: `orders`", "2. The orders table (订单)"})
  void aDecoratedHeadingStillNamesItsTable(String heading) throws IOException {
    try (McpClient client =
        on(file("notes.md", "## " + heading + "\nCheckouts.\n## `orders.status` (int)\nStages."))) {
      assertThat(client.call("describe_table", "tables", "orders").ok())
          .contains("note: Checkouts.", "note on status: Stages.");
    }
  }

  @Test
  void aJoinsFurtherConditionIsPassedOnAndOneInACommentIsNot() throws IOException {
    try (McpClient client =
        on(
            file(
                "notes.md",
                "# orders\n<!--\njoin orders.id = users.id\n-->\n\njoin orders.buyer = users.id and users.orders > 0"))) {
      assertThat(client.call("find_joins", "tables", List.of("orders", "users")).ok())
          .startsWith(
              "-- Add this condition from the team's note: users.orders > 0\nFROM orders o\nJOIN users u ON o.buyer = u.id")
          .doesNotContain("orders.id =");
    }
  }
}
