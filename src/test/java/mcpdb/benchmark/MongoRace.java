package mcpdb.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mcpdb.domain.text.Texts;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;

/** This server and mongodb-mcp-server. */
final class MongoRace {
  private MongoRace() {}

  /** The URL of a new database with so many orders. */
  static String orders(int count) {
    return MongoTestDatabase.INSTANCE.create(
        MongoTestDatabase.fill(
            "orders",
            count,
            "{_id: '$n', customer: {$concat: ['customer', {$toString: {$mod: ['$n', 5000]}}, '@shop.example']}, status: {$arrayElemAt: [['paid', 'shipped', 'refunded'], {$mod: ['$n', 3]}]},"
                + " total: {$divide: [{$mod: [{$multiply: ['$n', 37]}, 99991]}, 100]}, placed: {$toDate: {$add: [1770000000000, {$multiply: ['$n', 60000]}]}}}"));
  }

  static void run() {
    String url = orders(100_000);
    Map<String, Object> scope =
        Map.of("connectionId", "preconfigured", "database", Urls.target(url).database());
    Race.header("MongoDB", List.of("Measure", "Ours", "mongodb-mcp-server", "Ratio", "Target"));
    try (Stdio ours = Contestant.tuned(url).start(url);
        Stdio peer = Contestant.mongodbMcp().start(url)) {
      Map<String, IntFunction<Request>> jobs = new LinkedHashMap<>();
      jobs.put(
          "One document",
          n ->
              Request.of("find_documents", "collection", "orders", "filter", Map.of("_id", n * 7)));
      jobs.put(
          "100 documents",
          n ->
              Request.of(
                  "find_documents",
                  "collection",
                  "orders",
                  "filter",
                  Map.of("_id", Map.of("$gte", n * 7, "$lt", n * 7 + 100)),
                  "limit",
                  100));
      jobs.put(
          "No filter on 100,000 documents",
          n -> Request.of("find_documents", "collection", "orders", "limit", 100));
      jobs.put(
          "Group 500 documents",
          n ->
              Request.of(
                  "aggregate",
                  "collection",
                  "orders",
                  "pipeline",
                  Json.parse(
                      "[{\"$match\":{\"_id\":{\"$gte\":%d,\"$lt\":%d}}},{\"$group\":{\"_id\":\"$status\",\"total\":{\"$sum\":\"$total\"}}}]"
                          .formatted(n, n + 500))));
      jobs.forEach(
          (job, request) -> {
            BiFunction<Integer, Integer, Stdio.Timed> call =
                (who, n) ->
                    who == 0
                        ? ours.call(request.apply(n))
                        : peer.call(forPeer(request.apply(n), scope));
            if (job.startsWith("One")) {
              Race.medians(2, 30, 100, (who, n) -> call.apply(who, n).millis());
            }
            double[] times =
                Race.medians(
                    2,
                    20,
                    job.startsWith("No filter") ? 3 : 50,
                    (who, n) -> call.apply(who, n).millis());
            double[] bytes =
                IntStream.range(0, 2)
                    .mapToDouble(who -> Texts.utf8Length(call.apply(who, 1).text()))
                    .toArray();
            Race.row(job + ", ms", times, times[0], times[1], 2);
            Race.row(job + ", bytes", bytes, bytes[0], bytes[1], 2);
          });
    }
  }

  private static Request forPeer(Request ours, Map<String, Object> scope) {
    Map<String, Object> arguments = new LinkedHashMap<>(ours.arguments());
    arguments.putAll(scope);
    return new Request(ours.tool().replace("_documents", ""), arguments);
  }
}
