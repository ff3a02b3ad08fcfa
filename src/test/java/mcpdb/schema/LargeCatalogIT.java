package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.contract.LargeSchema;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Fifty thousand tables of twenty columns fit the test jar's heap of 256 MB, and the work on them
 * can be stopped.
 */
class LargeCatalogIT {
  private static final int TABLES = 50_000;

  /** More rows than PostgreSQL's driver is allowed to buffer. */
  @Test
  void aCatalogThatMustBeStreamedArrivesWhole() {
    String columns =
        IntStream.range(0, 1000).mapToObj(i -> "1 as field_" + i).collect(Collectors.joining(", "));
    try (McpClient client =
        McpClient.on(
            Engines.named("postgres")
                .fresh(
                    IntStream.range(0, 105)
                        .mapToObj(i -> "create table t" + i + " as select " + columns)
                        .toArray(String[]::new)))) {
      assertThat(client.call("search_schema", "text", "field").status()).contains("105000 match");
    }
  }

  @Test
  @Tag("soak")
  void everyToolAnswersInASmallHeap() {
    String url = LargeSchema.create(Engines.named("postgres"), TABLES);
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.JAR,
            Map.of("DB_URL", url, "DB_URL_SAME", url, "DB_QUERY_TIMEOUT_MS", "110000"))) {
      assertThat(client.call("list_tables").ok()).startsWith(TABLES + " in all");
      assertThat(client.call("search_schema", "text", "field").status()).contains("900000 match");
      assertThat(client.call("describe_table", "tables", "AREA_4321").ok())
          .contains("field_20", "referenced by area_8642");
      assertThat(client.call("compare_schemas", "other_connection", "same").status())
          .startsWith("no differences");
    }
  }

  @Test
  void searchesAndComparisonsStopWhenTheyAreTold() {
    Catalog catalog =
        Catalog.of(
            IntStream.range(0, 100)
                .mapToObj(
                    i ->
                        new Table(
                            TableName.of("t" + i),
                            "table",
                            -1,
                            "",
                            List.of(),
                            List.of(),
                            List.of(),
                            Map.of(),
                            Map.of()))
                .toList(),
            List.of());
    AtomicInteger checks = new AtomicInteger();
    Runnable stopsHalfway =
        () -> {
          if (checks.incrementAndGet() % 50 == 0) {
            throw new CancellationException();
          }
        };
    assertThatThrownBy(() -> new SchemaSearch("t").rank(catalog, List.of(), 5, stopsHalfway))
        .isInstanceOf(CancellationException.class);
    assertThatThrownBy(
            () ->
                SchemaComparison.of(
                    catalog, catalog, "", SchemaComparison.Depth.EVERYTHING, stopsHalfway))
        .isInstanceOf(CancellationException.class);
  }
}
