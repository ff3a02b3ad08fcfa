package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.ExchangeCounter;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

/**
 * How often each call crosses the network, in a process that has logged in and has seen none of its
 * statements or names before.
 */
public interface RoundTripContract extends Contract {
  @Override
  SqlDatabase database();

  /** The calls for which this engine needs more round trips than the others. */
  default Map<String, Integer> moreRoundTrips() {
    return Map.of();
  }

  /** Makes the tables that the calls name. */
  default String[] roundTripTables() {
    return Stream.of("fresh", "Typo", "Tuned", "a", "b", "c", "customer", "invoice")
        .map(
            name ->
                "create table "
                    + name
                    + " (id int primary key, amount int"
                    + (name.equals("invoice") ? ", customer_id int)" : ")"))
        .toArray(String[]::new);
  }

  @Test
  default void eachCallTakesItsFewRoundTrips() throws IOException {
    assertRoundTrips(database().fresh(roundTripTables()));
  }

  /** As in the real process, the pool does not check a connection that has idled for a moment. */
  default void assertRoundTrips(String url) throws IOException {
    String window = "com.zaxxer.hikari.aliveBypassWindowMs";
    System.setProperty(window, "180000");
    try {
      count(url);
    } finally {
      System.clearProperty(window);
    }
  }

  private void count(String url) throws IOException {
    Map<String, Integer> allowed = new TreeMap<>();
    Map<String, Integer> least = new TreeMap<>();
    // A client that is held up in the middle of a request makes the count too high, and nothing
    // makes it too low.
    for (int attempt = 0;
        attempt < 3
            && (least.isEmpty()
                || least.keySet().stream().anyMatch(name -> least.get(name) > allowed.get(name)));
        attempt++) {
      try (ExchangeCounter wire = new ExchangeCounter(url);
          McpClient client =
              McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", wire.url()))) {
        client.call("list_databases").ok();
        // An engine that sends these side by side logs in on its other connections too.
        client.query("select 1; select 2; select 3").ok();
        calls()
            .forEach(
                call -> {
                  allowed.put(
                      call.name(), moreRoundTrips().getOrDefault(call.name(), call.trips()));
                  least.merge(
                      call.name(), wire.during(() -> call.made().accept(client)), Math::min);
                });
      }
    }
    assertThat(least)
        .allSatisfy((name, trips) -> assertThat(trips).as(name).isBetween(1, allowed.get(name)));
  }

  /** A call, with a check of its answer. */
  record Counted(String name, int trips, Consumer<McpClient> made) {}

  private static List<Counted> calls() {
    return List.of(
        new Counted(
            "a new table", 1, client -> client.query("select round(sum(amount)) from fresh").ok()),
        new Counted(
            "one statement",
            1,
            client ->
                client.call("run_query", "query", "select id from fresh", "max_rows", 7).ok()),
        new Counted(
            "a misspelt column",
            2,
            client ->
                assertThat(client.query("select amuont from Typo").error(ErrorKind.QUERY_FAILED))
                    .containsPattern("(?i)Closest: .?typo.?.amount")),
        new Counted("its correction", 1, client -> client.query("select amount from Typo").ok()),
        new Counted(
            "explain_query",
            2,
            client ->
                client.call("explain_query", "query", "select * from Tuned where amount = 1").ok()),
        new Counted(
            "search_schema", 1, client -> client.call("search_schema", "text", "amount").ok()),
        new Counted(
            "three statements",
            1,
            client ->
                assertThat(
                        client
                            .query("select id from a; select id from b; select id from c")
                            .blocks())
                    .hasSize(3)),
        new Counted(
            "a misspelt table",
            2,
            client ->
                assertThat(client.query("select * from frehs").error(ErrorKind.QUERY_FAILED))
                    .contains("fresh")),
        new Counted(
            "describe_table", 1, client -> client.call("describe_table", "tables", "a").ok()),
        new Counted("list_tables", 1, client -> client.call("list_tables").ok()),
        new Counted("list_databases", 1, client -> client.call("list_databases").ok()),
        new Counted("sample_table", 2, client -> client.call("sample_table", "table", "b").ok()),
        new Counted(
            "find_joins",
            2,
            client ->
                assertThat(client.call("find_joins", "tables", List.of("invoice", "customer")).ok())
                    .contains("JOIN")),
        // The third is taken only while other sessions wait or idle in a transaction.
        new Counted("diagnose", 3, client -> client.call("diagnose").ok()));
  }
}
