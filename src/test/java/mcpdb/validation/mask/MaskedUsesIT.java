package mcpdb.validation.mask;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.contract.SqlDatabase;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

/** Forms of one dialect that could get past a mask, or work on it and so answer wrongly. */
class MaskedUsesIT {
  private static McpClient masking(SqlDatabase database) {
    String url =
        database.fresh(
            "create table customer (id int primary key, name varchar(9), email varchar(9))",
            "insert into customer values (1, 'Ada', 'a@x'), (2, 'Li', 'l@x')");
    return McpClient.start(
        McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "customer.email"));
  }

  private static void assertRefused(McpClient client, String... reads) {
    assertThat(reads)
        .allSatisfy(
            sql ->
                assertThat(client.query(sql).text())
                    .as(sql)
                    .startsWith("Refused:")
                    .contains("masked"));
  }

  @Test
  void newColumnNamesHideNoMask() {
    try (McpClient client = masking(PostgresDatabase.INSTANCE)) {
      assertRefused(
          client,
          "with c (e) as materialized (select email from customer) select count(*) from c where e = 'a@x'",
          "with c (e) as not materialized (select email from customer) select count(*) from c where e = 'a@x'",
          "select count(*) from (customer cross join (select 1) one) j (i, n, e) where e = 'a@x'",
          "select count(*) from (select 1) o join (select 1) p on (1, 'Ada', 'a@x') in (select * from customer)");
      assertThat(
              client
                  .query(
                      "with email (email) as materialized (select name from customer), c as materialized (select email from customer) select * from c")
                  .body())
          .isEqualTo("email\n***\n***");
    }
  }

  @Test
  void distinctIsFoundBehindOtherOptions() {
    for (MysqlDatabase database : List.of(MysqlDatabase.MYSQL, MysqlDatabase.MARIADB)) {
      try (McpClient client = masking(database)) {
        assertRefused(
            client,
            "select /*+ max_execution_time(5000) */ distinct email from customer",
            "select sql_no_cache distinct email from customer",
            "select distinctrow * from (select email from customer) c");
        assertThat(
                client
                    .query("select sql_no_cache distinct name from (select * from customer) c")
                    .rows())
            .hasSize(2);
        assertThat(client.query("select sql_no_cache email from customer where id = 1").cell())
            .isEqualTo("***");
      }
    }
  }

  @Test
  void aValueThatWithNamesIsNotComputedFromAMask() {
    try (McpClient client = masking(ClickhouseDatabase.INSTANCE)) {
      assertRefused(
          client,
          "with lower(email) as e select count() from customer where e = 'a@x'",
          "with email as e select count() from customer where e = 'a@x'");
      assertThat(
              client
                  .query("with lower(name) as n select email from customer where n = 'ada'")
                  .cell())
          .isEqualTo("***");
    }
  }

  @Test
  void aPartOfAMaskedColumnIsMaskedUnderEachOfItsNames() {
    String url =
        ClickhouseDatabase.INSTANCE.fresh(
            "create table t (id Int32, home Tuple(street String, zip Int32), tags Map(String, String), pets Nested(chip String, sort String)) engine MergeTree order by id",
            "insert into t values (1, ('zq1', 5), {'k': 'zq2'}, ['zq3'], ['cat'])",
            "create view streets as select id, `home.street` as s from t",
            "create view chips as select id, pets.chip as c from t",
            "create view chipped as select id, p.chip as c from t array join pets as p",
            "create materialized view pet_chips engine Memory populate as select pets.chip as chip from t",
            "create view whole as select id, pets as p from t");
    try (McpClient open = McpClient.on(url);
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", url, "DB_MASK", "t.home,t.tags,t.pets.chip"))) {
      assertThat(
              List.of(
                  "select `home.street` from t",
                  "select t.`home.street` from t",
                  "select `tags.values` from t",
                  "select pets.chip from t",
                  "select `pets.chip` from t",
                  "select pets from t",
                  "select p.chip from t array join pets as p",
                  "select s from streets",
                  "select c from chips",
                  "select c from chipped",
                  "select p from whole",
                  "select `pets`.`chip` from t",
                  "select t.pets.chip from t",
                  "select chip from pet_chips"))
          .allSatisfy(
              sql -> {
                assertThat(open.query(sql).text()).as(sql).contains("zq");
                assertThat(client.query(sql).text()).as(sql).doesNotContain("zq");
              });
      assertThat(client.query("select pets.chip from t").ok())
          .contains("***", "masked: t.pets.chip");
      assertRefused(client, "select length(pets.chip) from t");
      assertThat(client.query("select id, s from streets").rows())
          .containsExactly(List.of("1", "***"));
      assertThat(client.query("select id from t").cell()).isEqualTo("1");
      assertThat(client.query("select pets.sort from t").cell()).isEqualTo("['cat']");
    }
  }
}
