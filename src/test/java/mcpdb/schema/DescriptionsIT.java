package mcpdb.schema;

import static mcpdb.schema.Engines.account;
import static mcpdb.schema.Engines.named;
import static mcpdb.schema.Engines.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.calllog.LogEntry;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Descriptions, searches and comparisons hold what decides an answer, and say what they could not
 * see.
 */
class DescriptionsIT {
  private static final String TRIGGER =
      "create trigger stamp before insert on orders for each row set new.id = new.id + 1";

  @Test
  void postgresShowsTriggersPoliciesViewsAndCollations() {
    Needs.version(PostgresDatabase.INSTANCE.url(), "PostgreSQL 15", "NULLS NOT DISTINCT");

    try (McpClient client =
        on(
            named("postgres")
                .fresh(
"""
create domain code as varchar(5) check (value <> '');
create table orders (id int, owner text collate "C", c code, unique nulls not distinct (id));
create view mine as select id from orders;
create function touch() returns trigger language plpgsql as 'begin return new; end';
create trigger stamp before insert on orders for each row execute function touch();
alter table orders enable row level security;
create policy own on orders for select using (owner = current_user)"""))) {
      assertThat(client.call("describe_table", "tables", "orders").ok())
          .contains(
              "owner text collate \"C\"",
              "c code based on character varying(5)",
              "(id) nulls not distinct",
              "policy own: for select to public using (owner = CURRENT_USER)",
              "trigger stamp: BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION touch()",
              "used by views: mine");
      assertThat(client.call("describe_table", "tables", "code").body())
          .isEqualTo("domain code character varying(5) CHECK (VALUE::text <> ''::text)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mysql|" + TRIGGER,
        "mariadb|" + TRIGGER,
        "sqlite|create trigger stamp before insert on orders begin select 1; end"
      })
  void triggersAndDependentViewsAreShown(String engine, String trigger) {
    try (McpClient client =
        on(
            named(engine)
                .fresh(
                    "create table orders (id int)",
                    "create table orders_old (id int, orders int)",
                    trigger,
                    "create view mine as select o.id from orders_old, orders o",
                    "create view other as select id, orders from orders_old"))) {
      assertThat(client.call("describe_table", "tables", "orders").body())
          .contains("trigger stamp: before insert")
          .endsWith("used by views: mine");
    }
  }

  @Test
  void clickhouseShowsPoliciesOrSaysThatItMayNot() {
    SqlDatabase engine = named("clickhouse");
    engine.execute(
        engine.url(), "create table if not exists default.tenants (n Int32) engine Memory");
    try (McpClient client =
        on(
            Urls.withDatabase(engine.url(), "default"),
            "DB_URL_READER",
            engine.readerUrl().orElseThrow())) {
      assertThat(client.call("describe_table", "tables", "tenants").ok())
          .contains("to filtered using (n < 3)");
      assertThat(client.call("describe_table", "tables", "people", "connection", "reader").status())
          .contains("row policies not checked");
    }
  }

  @Test
  void aPartitionNamesItsParentAndBoundsAndManyAreSummedUp() {
    try (McpClient client =
        on(
            named("postgres")
                .fresh(
                    "create table events (n int) partition by range (n)",
                    IntStream.range(0, 30)
                        .mapToObj(
                            i ->
                                "create table events_%d partition of events for values from (%1$d) to (%d)"
                                    .formatted(i, i + 1))
                        .collect(Collectors.joining(";"))))) {
      assertThat(client.call("describe_table", "tables", "events_7").ok())
          .contains("partition of: events FOR VALUES FROM (7) TO (8)");
      assertThat(client.call("describe_table", "tables", "events").ok())
          .containsSubsequence(
              "partitioned by: RANGE (n)",
              "partition events_0: FOR VALUES FROM (0) TO (1)",
              "… 18 more partitions",
              "partition events_29:");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void mysqlPartitionsHaveTheirBounds(String engine) {
    try (McpClient client =
        on(
            named(engine)
                .fresh(
                    "create table events (n int) partition by range (n) (partition z values less than (5), partition a values less than maxvalue)"))) {
      assertThat(client.call("describe_table", "tables", "events").ok())
          .containsSubsequence(
              "partitioned by: RANGE",
              "partition z: values less than (5)",
              "partition a: values less than (MAXVALUE)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgres|create function net_price(gross numeric) returns numeric language sql as 'select gross / 1.19'",
        "mysql|create function net_price(gross double) returns double deterministic return gross / 1.19",
        "mariadb|create function net_price(gross double) returns double deterministic return gross / 1.19"
      })
  void aRoutineIsFoundAndDescribedUnderAnySpelling(String engine, String create) {
    try (McpClient client =
        on(named(engine).fresh(create, "create table one_time_tokens (id int)"))) {
      assertThat(client.call("search_schema", "text", "net").rows())
          .singleElement()
          .satisfies(
              row -> assertThat(String.join(",", row)).startsWith("net_price,,function(gross "));
      for (String name : List.of("net_price", "NET_PRICE", "net_price(numeric)")) {
        assertThat(client.call("describe_table", "tables", name).ok())
            .startsWith("function net_price(gross ")
            .contains(") returns ", "gross / 1.19", "1 described");
      }
      assertThat(
              client
                  .call(
                      "describe_table",
                      "tables",
                      List.of("net_price", "ONE_TIME_TOKENS", "nothing"))
                  .ok())
          .contains(
              "function net_price", "table one_time_tokens", "is named nothing", "2 described");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "postgres|create type s as enum ('paid', 'charged_back'); create table orders (state s)",
        "mysql|create table orders (state enum('paid', 'charged_back'))",
        "mariadb|create table orders (state set('paid', 'charged_back'))",
        "clickhouse|create table orders (state Nullable(Enum8('paid' = 1, 'charged_back' = 2))) engine Memory"
      })
  void anEnumLabelLeadsToItsColumn(String engine, String create) {
    try (McpClient client = on(named(engine).fresh(create))) {
      assertThat(client.call("search_schema", "text", "charged back").rows().get(0))
          .startsWith("orders", "state")
          .endsWith("has the value 'charged_back'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb"})
  void rightsOnSingleColumnsAreStatedAndEnoughForASample(String name) {
    SqlDatabase engine = named(name);
    String url =
        engine.fresh(
            "create table staff (id int primary key, name varchar(9), pay int)",
            "insert into staff values (1, 'Ada', 987654)");
    try (McpClient client = on(account(engine, url, "select (id, name) on staff"))) {
      assertThat(client.call("describe_table", "tables", "staff").ok())
          .contains(
              name.equals("postgres")
                  ? "this account may read only: id, name"
                  : "rights on single columns");
      assertThat(client.call("sample_table", "table", "staff").body()).isEqualTo("id,name\n1,Ada");
      assertThat(client.call("sample_table", "table", "staff", "profile", true).rows()).hasSize(2);
      assertThat(client.call("sample_table", "table", "staff", "columns", "pay").isError())
          .isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void whatAnAccountCannotSeeIsNeitherADifferenceNorPassedOver(String name) {
    SqlDatabase engine = named(name);
    String url =
        engine.fresh(
            "create table orders (id int primary key, above int, foreign key (above) references orders (id) on delete cascade)",
            TRIGGER,
            "create function one() returns int deterministic return 1",
            "create view mine as select id from orders where id > 7");
    try (McpClient client =
        on(
            url,
            "DB_URL_READER",
            account(engine, url, "select on *", "show view on *"),
            "DB_URL_BLIND",
            account(engine, url, "select on *"))) {
      assertThat(client.call("compare_schemas", "other_connection", "reader").status())
          .startsWith("no differences")
          .contains("triggers (B's account lacks TRIGGER)", "routines (B's account lacks EXECUTE)");
      assertThat(client.call("compare_schemas", "other_connection", "blind").status())
          .startsWith("no differences")
          .contains("mine: definition");
      assertThat(
              client
                  .call(
                      "describe_table", "tables", List.of("orders", "mine"), "connection", "reader")
                  .ok())
          .contains("> 7", "triggers not checked: this account lacks TRIGGER");
      assertThat(
              client
                  .call("describe_table", "tables", "one", "connection", "reader")
                  .error(ErrorKind.NOT_FOUND))
          .contains("routines not checked");
    }
  }

  @Test
  void hiddenTablesAndPasswordsStayOutOfSourcesAndLists() {
    SqlDatabase engine = named("postgres");
    String url =
        engine.fresh(
"""
create table payroll (id serial); create table staff (id int);
create view payroll_view as select * from staff; create sequence payroll_seq;
create function total() returns text language sql as $$select 'host=h password=hunter2' from payroll$$;
create policy p on staff using (id in (select id from payroll))""");
    try (McpClient client = on(url, "DB_HIDE", "payroll*", "DB_URL_B", engine.fresh())) {
      assertThat(client.call("describe_table", "tables", List.of("staff", "total")).ok())
          .contains("policy p", "function total")
          .doesNotContain("payroll", "hunter2");
      assertThat(client.call("compare_schemas", "other_connection", "b").ok())
          .contains("function total")
          .doesNotContain("payroll");
      assertThat(client.call("search_schema", "text", "payroll").rows()).isEmpty();
      client.call("describe_table", "tables", "payroll_id_seq").error(ErrorKind.NOT_FOUND);
    }
  }

  @Test
  void aLockedTableIsDescribedAndNotCalledEqual() throws SQLException {
    SqlDatabase engine = named("postgres");
    String create = "create table t (id int check (id > 0)); create policy p on t using (id > 1)";
    String url = engine.fresh(create);
    try (McpClient client = on(url, "DB_URL_B", engine.fresh(create));
        Connection migration = engine.connect(url);
        Statement statement = migration.createStatement()) {
      statement.execute("begin; lock table t");
      assertThat(client.call("describe_table", "tables", "t").ok())
          .contains("policy p: for all to public (unreadable while the table is locked)");
      assertThat(client.call("compare_schemas", "other_connection", "b").status())
          .startsWith("no differences")
          .contains("hidden or locked (t: check");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb", "clickhouse"})
  void everyPartOfTheCatalogComesInOneRoundTrip(String name, @TempDir Path logs) {
    Path log = logs.resolve("calls");
    try (McpClient client =
        on(named(name).url(), "DB_LOG_FILE", log.toString(), "DB_LOG_FORMAT", "json")) {
      client.call("list_tables").ok();
      client.call("list_tables").ok();
      client.call("describe_table", "tables", "people").ok();
      client.call("search_schema", "text", "name").ok();
      assertThat(Threads.await(10_000, () -> lines(log).size() == 4)).isTrue();
    }
    assertThat(lines(log).subList(1, 4))
        .allSatisfy(line -> assertThat(LogEntry.parse(line).orElseThrow().statements()).hasSize(1));
  }

  private static List<String> lines(Path log) {
    try {
      return Files.readAllLines(log);
    } catch (IOException e) {
      return List.of();
    }
  }

  @Test
  void aPartitionsOwnNotNullAndASpaceInALiteralAreShownAsDifferences() {
    SqlDatabase engine = named("postgres");
    String schema =
        "create table t (n int, kind text) partition by list (n); create table t1 partition of t default; create function f() returns text language sql as $$select '%s'$$";
    try (McpClient client =
        on(
            engine.fresh(schema.formatted("a" + " ".repeat(2) + "b")),
            "DB_URL_B",
            engine.fresh(schema.formatted("a b"), "alter table t1 alter kind set not null"))) {
      assertThat(client.call("compare_schemas", "other_connection", "b").ok())
          .contains(
              "t: partition t1: A DEFAULT | B DEFAULT with not null on kind",
              "'a" + " ".repeat(2) + "b'",
              "'a b'",
              "2 differences");
    }
  }

  @Test
  void aCutListLeadsWithAMap() {
    try (McpClient client =
        on(
            named("postgres")
                .fresh(
                    "create schema old; create table users (id int primary key); insert into users select generate_series(1, 50); analyze users",
                    IntStream.range(0, 210)
                        .mapToObj(
                            i ->
                                "create view "
                                    + (i < 10 ? "old.ci_" : "shop_")
                                    + i
                                    + " as select 1; "
                                    + (i < 3
                                        ? "create table log_" + i + " (u int references users);"
                                        : ""))
                        .collect(Collectors.joining())))) {
      assertThat(client.call("list_tables").blocks().get(0))
          .isEqualTo(
"""
214 in all: view (210), table (4)
by schema: public.* (204), old.* (10)
by prefix: shop_* (200), ci_* (10), log_* (3)
most rows: users (~50)
referenced by most tables: users (3)""");
      assertThat(client.call("list_tables", "offset", 200).blocks()).hasSize(1);
      assertThat(client.call("list_tables", "pattern", "old.*").rows()).hasSize(10);
    }
  }

  @Test
  void aKeyWithDisabledTriggersAndAnUnpopulatedViewAreDifferences() {
    String schema =
        "create table p (id int primary key); create table c (i int references p); create materialized view m as select 1 as one";
    try (McpClient client =
        on(
            named("postgres").fresh(schema),
            "DB_URL_OTHER",
            named("postgres")
                .fresh(
                    schema,
                    "alter table c disable trigger all; refresh materialized view m with no data"))) {
      assertThat(client.call("compare_schemas", "other_connection", "other").body())
          .contains("its triggers are disabled", "not populated");
    }
  }
}
