package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.contract.LargeSchema;
import mcpdb.domain.call.Threads;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Fifty thousand tables of twenty columns fit the test jar's heap of 256 MB, and the work on them
 * can be stopped.
 */
class LargeCatalogIT {
  private static final int TABLES = 50_000;
  private static final int GRACE_MILLIS = 1000;
  private static final List<Integer> STAGES = List.of(30, 60, 85);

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
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void everyToolAnswersInASmallHeapAndCanBeStopped() {
    String url = LargeSchema.create(Engines.named("postgres"), TABLES);
    try (McpClient client = limited(url, 110_000)) {
      assertThat(client.call("list_tables").ok()).startsWith(TABLES + " in all");
      assertThat(client.call("search_schema", "text", "field").status()).contains("900000 match");
      assertThat(client.call("describe_table", "tables", "AREA_4321").ok())
          .contains("field_20", "referenced by area_8642");
      assertThat(client.call("find_joins", "tables", List.of("area_4321", "area_8643")).ok())
          .contains("a2.above = a.id");
      assertThat(client.call("compare_schemas", "other_connection", "same").status())
          .startsWith("no differences");
    }
    for (Request request :
        List.of(
            Request.of("search_schema", "text", "field"),
            Request.of("find_joins", "tables", List.of("area_4321", "area_49999")),
            Request.of("compare_schemas", "other_connection", "same"))) {
      assertStopsAtAnyStage(url, request);
    }
  }

  /** Late in a call, the catalog has been read and the time goes into computing. */
  private static void assertStopsAtAnyStage(String url, Request request) {
    long whole;
    try (McpClient client = limited(url, 110_000)) {
      client.call(request).ok();
      long start = System.nanoTime();
      client.call(request).ok();
      whole = (System.nanoTime() - start) / 1_000_000;
      for (int percent : STAGES) {
        long id = client.send(request);
        Threads.await(whole * percent / 100, () -> client.isAnswered(id));
        client.cancel(id);
        Threads.await(GRACE_MILLIS, () -> false);
        Duration before = busy(client);
        Threads.await(1000, () -> false);
        assertThat(busy(client).minus(before))
            .as("%s, cancelled after %d%% of %d ms", request.tool(), percent, whole)
            .isLessThan(Duration.ofMillis(300));
      }
    }
    for (int percent : STAGES) {
      long limit = whole * percent / 100;
      try (McpClient client = limited(url, limit)) {
        client.call("list_connections").ok();
        long start = System.nanoTime();
        Answer answer = client.call(request);
        assertThat((System.nanoTime() - start) / 1_000_000)
            .as("%s, limited to %d%% of %d ms", request.tool(), percent, whole)
            .isLessThan(limit + GRACE_MILLIS);
        if (answer.isError()) {
          answer.error(ErrorKind.TIMED_OUT);
        }
      }
    }
  }

  private static McpClient limited(String url, long millis) {
    return McpClient.start(
        McpClient.Mode.JAR,
        Map.of("DB_URL", url, "DB_URL_SAME", url, "DB_QUERY_TIMEOUT_MS", String.valueOf(millis)));
  }

  private static Duration busy(McpClient client) {
    return client.process().info().totalCpuDuration().orElseThrow();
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
