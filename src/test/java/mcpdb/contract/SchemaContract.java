package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import mcpdb.calllog.LogEntry;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Joins, comparisons and large catalogs, on engines with declared keys. */
public interface SchemaContract extends Contract {
  @Override
  SqlDatabase database();

  String chinookFile();

  /** As many as the engine creates in a few seconds. */
  default int manyTables() {
    return 300;
  }

  /** The script without its statements about the database itself. */
  private String chinook() {
    return SharedData.read("chinook/" + chinookFile())
        .replace("\uFEFF", "")
        .replaceAll("(?m)^(DROP DATABASE|CREATE DATABASE|USE|\\\\c) .*", "");
  }

  @Test
  default void onChinookThreeCallsAnswerAndEveryPairOfTablesJoins() {
    try (McpClient client = McpClient.on(database().fresh(chinook()))) {
      String found = client.call("search_schema", "text", "invoice lines").cell();
      assertThat(client.call("describe_table", "tables", found).ok())
          .containsIgnoringCase("quantity")
          .contains("foreign key");
      assertThat(client.query("select count(*) from " + found).cell()).isEqualTo("2240");
      List<String> tables =
          client.call("list_tables").rows().stream().map(row -> row.get(0)).toList();
      assertThat(tables).hasSize(11);
      for (int i = 0; i < tables.size(); i++) {
        for (String other : tables.subList(i + 1, tables.size())) {
          String joins = client.call("find_joins", "tables", List.of(tables.get(i), other)).ok();
          assertThat(joins).doesNotContain("inferred").contains(other + " ");
          assertThat(client.query("select 1 " + fromClause(joins) + " limit 1").rows())
              .as(joins)
              .hasSize(1);
        }
      }
    }
  }

  @Test
  default void withoutItsForeignKeysChinooksElevenAreInferredAndNoOthers() {
    String declared = chinook().replaceAll("(?s)INSERT INTO.*", "");
    String bare =
        declared
            .replaceAll("(?s)ALTER TABLE [^;]*FOREIGN KEY[^;]*;", "")
            .replaceAll(",\\s*FOREIGN KEY [^,;]*?ON UPDATE NO ACTION", "");
    Set<String> real = conditions(database().fresh(declared));
    assertThat(real).hasSize(11);
    assertThat(conditions(database().fresh(bare))).isEqualTo(real);
  }

  /** Every link as {@code table.column = table.column}. */
  private static Set<String> conditions(String url) {
    Set<String> links = new TreeSet<>();
    try (McpClient client = McpClient.on(url)) {
      for (List<String> row : client.call("list_tables").rows()) {
        Map<String, String> tables = new HashMap<>();
        for (String line :
            fromClause(client.call("find_joins", "tables", row.get(0)).ok()).lines().toList()) {
          String[] words = line.split("[ .]", -1);
          tables.put(words[2], words[1]);
          if (words.length > 3) {
            links.add(
                tables.get(words[4])
                    + "."
                    + words[5]
                    + " = "
                    + tables.get(words[7])
                    + "."
                    + words[8]);
          }
        }
      }
    }
    return links;
  }

  private static String fromClause(String reply) {
    return reply.substring(0, reply.indexOf("\n\n"));
  }

  @Test
  default void compositeKeysAwkwardNamesAndAlternativesJoinAsPrinted() {
    String order = database().syntax().quote("Order");
    String group = database().syntax().quote("group");
    String url =
        database()
            .fresh(
                "create table place (id int primary key)",
                "create table "
                    + order
                    + " ("
                    + group
                    + " int, n int, ship_to int, bill_to int, primary key ("
                    + group
                    + ", n), foreign key (ship_to) references place (id), foreign key (bill_to) references place (id))",
                "create table line (id int primary key, g int, n int, foreign key (g, n) references "
                    + order
                    + " ("
                    + group
                    + ", n))");
    try (McpClient client = McpClient.on(url)) {
      String joins = client.call("find_joins", "tables", List.of("place", "line")).ok();
      assertThat(joins).contains(" AND ", "Rows multiply", "A close call", "ship_to", "bill_to");
      client.query("select count(*) " + fromClause(joins)).ok();
    }
  }

  /**
   * One way to change a table: its new definition, a further statement, and the difference that
   * must be reported.
   */
  record Change(String from, String to, String further, String reported) {}

  @Test
  default void exactlyTheChangesThatWereMadeAreReported() {
    Needs.version(database().url(), "MySQL 8.0.16", "CHECK");

    String columns =
        "id int primary key, price numeric(10,2), qty int default 1, note varchar(20), owner int";
    List<Change> changes =
        List.of(
            new Change("", "", "alter table %s add column extra int", "only in B: column extra"),
            new Change("", "", "alter table %s drop column note", "only in A: column note"),
            new Change(
                "",
                "",
                "create index %1$s_ix on %1$s (qty, price)",
                "only in B: index (qty, price)"),
            new Change(
                "", "", "create unique index %1$s_ux on %1$s (note)", "only in B: unique (note)"),
            new Change("", "", "drop table %s", "only in A: table"),
            new Change("", "", "create view %1$s_view as select id from %1$s", "only in B: view"),
            new Change("numeric(10,2)", "numeric(12,2)", "", "(12,2)"),
            new Change("default 1", "default 2", "", "default 2"),
            new Change("owner int", "owner int not null", "", "column owner"),
            new Change("owner int", "owner int, check (qty > 5)", "", "only in B: check"),
            new Change("id int primary key", "id int not null", "", "only in A: primary key (id)"));
    Random random = new Random(20270102);
    List<String> tables = IntStream.range(100, 112).mapToObj(i -> "t" + i).toList();
    Function<String, String> create =
        table ->
            "create table "
                + table
                + " ("
                + columns.replace("id int primary", "id int not null primary")
                + ", check (price > 0))";
    String a = database().fresh(tables.stream().map(create).toArray(String[]::new));
    for (int round = 0; round < 5; round++) {
      Map<String, String> expected = new TreeMap<>();
      List<String> statements = new ArrayList<>();
      for (String table : tables) {
        Change change =
            random.nextBoolean()
                ? changes.get(random.nextInt(changes.size()))
                : new Change("", "", "", "");
        List<String> shuffled =
            new ArrayList<>(
                List.of(
                    columns
                        .replace(change.from(), change.to())
                        .replace("id int primary", "id int not null primary")
                        .split(", ", -1)));
        Collections.shuffle(shuffled.subList(0, 5), random);
        statements.add(
            "create table "
                + table
                + " ("
                + String.join(", ", shuffled)
                + ", constraint "
                + table
                + "_named check (price > 0))");
        if (!change.further().isEmpty()) {
          statements.add(change.further().formatted(table));
        }
        if (!change.reported().isEmpty()) {
          expected.put(table, change.reported());
        }
      }
      try (McpClient client =
          McpClient.start(
              McpClient.Mode.IN_PROCESS,
              Map.of(
                  "DB_URL", a, "DB_URL_B", database().fresh(statements.toArray(String[]::new))))) {
        List<String> lines =
            client.call("compare_schemas", "other_connection", "b").body().lines().skip(1).toList();
        assertThat(lines).hasSameSizeAs(expected.keySet());
        expected.forEach(
            (table, reported) ->
                assertThat(lines).anySatisfy(line -> assertThat(line).contains(table, reported)));
      }
    }
  }

  @Test
  default void aLargeCatalogIsPagedAndNeverCostsAQueryForEachTable(@TempDir Path logs)
      throws IOException {
    String url = LargeSchema.create(database(), manyTables());
    String small = LargeSchema.create(database(), 200);
    String changed = LargeSchema.create(database(), 200);
    database()
        .execute(
            changed,
            "alter table area_7 add column extra int",
            "create index area_9_ix on area_9 (field_3)",
            "create table added (id int primary key)");
    Path log = logs.resolve("calls");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.JAR,
            Map.of(
                "DB_URL",
                url,
                "DB_URL_SAME",
                url,
                "DB_URL_A",
                small,
                "DB_URL_B",
                changed,
                "DB_LOG_FILE",
                log.toString(),
                "DB_LOG_FORMAT",
                "json",
                "DB_QUERY_TIMEOUT_MS",
                "110000"))) {
      assertThat(client.call("list_tables").status())
          .contains("200 rows", "offset 200", manyTables() + " in all");
      assertThat(client.call("search_schema", "text", "area 123").cell()).isEqualTo("area_123");
      assertThat(client.call("search_schema", "text", "field").status())
          .contains("more rows exist");
      assertThat(
              client
                  .call("find_joins", "tables", List.of("area_40", "area_41", "area_163"))
                  .status())
          .startsWith("4 joins");
      assertThat(client.call("compare_schemas", "other_connection", "same").status())
          .startsWith("no differences");
      client.call("diagnose", "topic", "indexes").ok();
      Answer three = client.call("compare_schemas", "connection", "a", "other_connection", "b");
      assertThat(three.status()).startsWith("3 differences");
      assertThat(three.bytes()).isLessThan(1000);
    }
    assertThat(Files.readAllLines(log))
        .hasSize(7)
        .allSatisfy(
            line ->
                assertThat(LogEntry.parse(line).orElseThrow().statements()).hasSizeBetween(1, 40));
  }
}
