package mcpdb.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpdb.calllog.LogEntry;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;

/**
 * Every tool on every engine that it serves, on a table of two rows and one of a million. No peer
 * has most of these jobs, so the baseline is the time that the same call spends in the engine's
 * client library, as a twin process's call log gives it.
 */
final class ToolSweep {
  private final Map<String, Map<String, String>> overStdio = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> byCommand = new LinkedHashMap<>();

  private ToolSweep() {}

  static void run() throws IOException {
    ToolSweep sweep = new ToolSweep();
    Map<String, TestDatabase> engines = EveryEngine.databases();
    for (Map.Entry<String, TestDatabase> engine : engines.entrySet()) {
      sweep.measure(engine.getKey(), engine.getValue());
    }
    print(
        "Every tool through stdio, ms: the whole call / the client library's part",
        sweep.overStdio,
        engines.keySet());
    print("Every tool through `call`, ms for the whole process", sweep.byCommand, engines.keySet());
  }

  private void measure(String engine, TestDatabase database) throws IOException {
    String url = database.url();
    Contestant tuned = Contestant.tuned(url);
    Path log = Files.createTempFile("sweep", ".jsonl");
    Function<Map<String, String>, ProcessBuilder> with =
        settings -> {
          ProcessBuilder builder = tuned.command().apply(url);
          builder.environment().putAll(settings);
          builder.environment().putAll(Map.of("DB_URL_SAME", url, "DB_CONNECT_ALLOW", "*"));
          return builder;
        };
    try (Stdio server = new Stdio(with.apply(Map.of()));
        Stdio twin =
            new Stdio(with.apply(Map.of("DB_LOG_FILE", log.toString(), "DB_LOG_FORMAT", "json")))) {
      for (Map.Entry<String, Request> job : jobs(database).entrySet()) {
        Request request = job.getValue();
        int calls = server.call(request).millis() > 100 ? 3 : 20;
        twin.call(request);
        Files.write(log, new byte[0]);
        double whole =
            Race.medians(
                2, calls, 2, (who, n) -> (who == 0 ? server : twin).call(request).millis())[0];
        double library =
            Race.median(
                Files.readAllLines(log).stream()
                    .mapToDouble(
                        line ->
                            LogEntry.parse(line).orElseThrow().statements().stream()
                                .mapToDouble(sent -> sent.millis().doubleValue())
                                .sum())
                    .toArray());
        overStdio
            .computeIfAbsent(job.getKey(), key -> new HashMap<>())
            .put(engine, Texts.number(whole) + " / " + Texts.number(library));
        byCommand
            .computeIfAbsent(job.getKey(), key -> new HashMap<>())
            .put(engine, Texts.number(command(with.apply(Map.of()), request)));
      }
    }
    Files.delete(log);
    EveryEngine.release(database);
  }

  private static Map<String, Request> jobs(TestDatabase database) {
    Map<String, Request> jobs = new LinkedHashMap<>();
    String own =
        Urls.target(database.url()).isFile() ? "main" : Urls.target(database.url()).database();
    String family = database.smallRead().tool();
    Consumer<Request> add = request -> jobs.put("`" + request.tool() + "`", request);
    BiConsumer<String, Request> addAs =
        (input, request) -> jobs.put("`" + request.tool() + "`, " + input, request);
    Stream.of(
            Request.of("list_connections", "check", true),
            Request.of("connect", "url", database.url()),
            Request.of("use_connection", "connection", "default"),
            Request.of(
                "use_database",
                "database",
                own.isEmpty()
                    ? Run.jar(Map.of("DB_URL", database.url()), "call", "list_databases")
                        .out()
                        .lines()
                        .toList()
                        .get(1)
                        .split(",", -1)[0]
                    : own),
            Request.of("list_databases"),
            Request.of("list_tables"),
            Request.of("search_schema", "text", "name"),
            Request.of("describe_table", "tables", "people"),
            Request.of("diagnose"))
        .forEach(add);
    addAs.accept("rows", Request.of("sample_table", "table", "big"));
    addAs.accept("profile", Request.of("sample_table", "table", "big", "profile", true));
    addAs.accept("small", database.smallRead());
    addAs.accept("large", database.bigRead());
    if (!family.equals("redis_command")) {
      add.accept(Request.of("compare_schemas", "other_connection", "same"));
    }
    switch (family) {
      case "run_query" ->
          Stream.of(
                  Request.of("find_joins", "tables", "people"),
                  Request.of("explain_query", "query", "select * from big where label = 'x'"))
              .forEach(add);
      case "find_documents" ->
          Stream.of(
                  Request.of(
                      "aggregate",
                      "collection",
                      "big",
                      "pipeline",
                      "[{\"$limit\":1000},{\"$count\":\"n\"}]"),
                  Request.of("explain_query", "table", "big", "query", "{\"label\":\"x\"}"))
              .forEach(add);
      case "search" ->
          add.accept(
              Request.of(
                  "explain_query",
                  "table",
                  "big",
                  "query",
                  "{\"query\":{\"term\":{\"k\":\"x\"}}}"));
      default -> {}
    }
    return jobs;
  }

  private static double command(ProcessBuilder server, Request request) {
    server.command().addAll(List.of("call", request.tool()));
    request
        .arguments()
        .forEach((name, value) -> server.command().add(name + "=" + Json.text(value)));
    long start = System.nanoTime();
    Run run = Run.of(server, "");
    if (run.status() != 0) {
      throw new IllegalStateException(request + ": " + run);
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static void print(
      String title, Map<String, Map<String, String>> cells, Set<String> engines) {
    Race.header(title, Stream.concat(Stream.of("Tool"), engines.stream()).toList());
    cells.forEach(
        (job, row) ->
            Race.row(
                Stream.concat(
                        Stream.of(job),
                        engines.stream().map(engine -> row.getOrDefault(engine, "–")))
                    .toList()));
  }
}
