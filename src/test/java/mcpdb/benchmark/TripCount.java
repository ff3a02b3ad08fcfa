package mcpdb.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.TestDatabase;
import mcpdb.testing.Incidents;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;

/**
 * Every tool on every engine that has a server, as its time over a slow link divided by the link's
 * round trip. That includes the work itself, so a count is a miss when it rounds to more than its
 * target.
 */
final class TripCount {
  private static final int SAMPLES = 3;
  private static final int NO_TARGET = 0;
  private static final Duration BETWEEN_CALLS = Duration.ofMillis(600);
  private static final Duration IDLE = Duration.ofSeconds(35);

  /** An engine's server, and ours in front of it. {@code family} is the tool that reads from it. */
  private record Served(String name, String family, String url, String database, Stdio server) {}

  /** A call, and a regular expression that its reply must hold. */
  private record Probe(Request request, String reply, boolean mayFail) {}

  private final List<Served> engines = new ArrayList<>();

  /** Goes into each statement, so that none is sent twice. */
  private int serial = 100;

  private TripCount() {}

  static void run() throws IOException {
    Map<String, TestDatabase> databases = EveryEngine.databases();
    databases.remove("SQLite");
    String chosen = System.getenv("BENCHMARK_ENGINES");
    if (chosen != null) {
      databases.keySet().retainAll(List.of(chosen.split(",", -1)));
    }
    try (Incidents.Scene scene = new Incidents.Scene()) {
      databases.values().forEach(database -> scene.afterwards(() -> EveryEngine.release(database)));
      databases.values().parallelStream().forEach(TestDatabase::url);
      // One class archive serves all, since the median leaves out the call that loads a tool's
      // classes.
      Contestant ours = Contestant.ours(databases.values().iterator().next().url());
      TripCount count = new TripCount();
      for (Map.Entry<String, TestDatabase> engine : databases.entrySet()) {
        String url = scene.keep(Link.to(engine.getValue().url())).url();
        Stdio server =
            scene.keep(
                ours.start(
                    url,
                    Map.of("DB_URL_SAME", url, "DB_CONNECT_ALLOW", Urls.target(url).address())));
        String own = Urls.target(url).database();
        String first =
            server
                .call(Request.of("list_databases"))
                .text()
                .lines()
                .toList()
                .get(1)
                .split(",", -1)[0];
        count.engines.add(
            new Served(
                engine.getKey(),
                engine.getValue().smallRead().tool(),
                url,
                own.isEmpty() ? first : own,
                server));
      }
      // The processes go on loading in the background.
      Race.pause(Duration.ofSeconds(5));
      count.print();
    }
  }

  private void print() {
    Race.header(
        "Round trips over a 40 ms link",
        Stream.concat(Stream.of("Call", "Target"), engines.stream().map(Served::name)).toList());
    row("One statement", 1, this::read);
    row(
        "Three statements",
        1,
        engine ->
            only(
                engine,
                "run_query",
                Request.query(
                    statement()
                        + "; select count(*) from t where v < "
                        + serial++
                        + "; select max(id) from people where id < "
                        + serial++),
                "Ada"));
    row(
        "`search_schema`",
        1,
        engine -> probe(Request.of("search_schema", "text", "people name"), "people"));
    row(
        "`describe_table`",
        1,
        engine -> probe(Request.of("describe_table", "tables", "people"), "people"));
    row(
        "`find_joins`",
        2,
        engine ->
            only(
                    engine,
                    "run_query",
                    Request.of("find_joins", "tables", List.of("people", "user_info")),
                    "person_id")
                .or(
                    () ->
                        only(
                            engine,
                            "find_documents",
                            Request.of("find_joins", "tables", "people"),
                            "people")));
    row("A misspelt column, with its hint", 2, this::typo);
    row("`explain_query`", 2, this::explain);
    row("`diagnose`", 3, engine -> probe(Request.of("diagnose"), "overview: "));
    engines.forEach(engine -> trips(engine, read(engine), Duration.ZERO));
    row("A statement after 35 idle seconds", 1, 1, IDLE, this::read);
    row(
        "`aggregate`",
        1,
        engine ->
            only(
                engine,
                "find_documents",
                Request.of(
                    "aggregate",
                    "collection",
                    "people",
                    "pipeline",
                    "[{$limit: " + serial++ + "}]"),
                "Ada"));
    row(
        "`list_databases`",
        NO_TARGET,
        engine -> probe(Request.of("list_databases"), Pattern.quote(engine.database())));
    row("`list_tables`", NO_TARGET, engine -> probe(Request.of("list_tables"), "people"));
    row(
        "`sample_table`",
        NO_TARGET,
        engine -> probe(Request.of("sample_table", "table", "people"), "Ada"));
    row(
        "`sample_table` with `profile`",
        NO_TARGET,
        engine ->
            probe(Request.of("sample_table", "table", "people", "profile", true), "people|name"));
    row(
        "`compare_schemas`",
        NO_TARGET,
        engine ->
            probe(Request.of("compare_schemas", "other_connection", "same"), "(?i)no differences")
                .filter(any -> !engine.family().equals("redis_command")));
    row(
        "`list_connections` with `check`",
        NO_TARGET,
        engine -> probe(Request.of("list_connections", "check", true), "\\breachable"));
    row(
        "`use_connection`",
        NO_TARGET,
        engine -> probe(Request.of("use_connection", "connection", "default"), "default"));
    row(
        "`use_database`",
        NO_TARGET,
        engine ->
            probe(
                Request.of("use_database", "database", engine.database()),
                Pattern.quote(engine.database())));
    row(
        "`connect` to a server in use",
        NO_TARGET,
        engine -> probe(Request.of("connect", "url", engine.url()), "^Active: "));
  }

  private String statement() {
    return "select name as n" + serial++ + " from people where id = 1";
  }

  private Optional<Probe> read(Served engine) {
    return probe(
        switch (engine.family()) {
          case "run_query" -> Request.query(statement());
          case "find_documents" ->
              Request.of(
                  "find_documents",
                  "collection",
                  "people",
                  "filter",
                  "{_id: {$lt: " + serial++ + "}}");
          case "search" ->
              Request.of(
                  "search",
                  "index",
                  "people",
                  "body",
                  "{\"query\":{\"range\":{\"age\":{\"lt\":" + serial++ + "}}}}");
          default -> Request.of("redis_command", "command", "HMGET people name field" + serial++);
        },
        "Ada");
  }

  private Optional<Probe> typo(Served engine) {
    return Optional.ofNullable(
            switch (engine.family()) {
              case "run_query" -> Request.query("select nme from people where id = " + serial++);
              case "find_documents" ->
                  Request.of(
                      "find_documents",
                      "collection",
                      "people",
                      "filter",
                      "{nme: 'x" + serial++ + "'}");
              case "search" ->
                  Request.of(
                      "search",
                      "index",
                      "people",
                      "body",
                      "{\"query\":{\"match\":{\"nme\":\"x" + serial++ + "\"}}}");
              default -> null;
            })
        .map(request -> new Probe(request, "\\bname\\b", true));
  }

  private Optional<Probe> explain(Served engine) {
    return Optional.ofNullable(
            switch (engine.family()) {
              case "run_query" ->
                  Request.of(
                      "explain_query",
                      "query",
                      "select * from big where label = 'x" + serial++ + "'");
              case "find_documents" ->
                  Request.of(
                      "explain_query", "table", "big", "query", "{label: 'x" + serial++ + "'}");
              case "search" ->
                  Request.of(
                      "explain_query",
                      "table",
                      "people",
                      "query",
                      "{\"query\":{\"match\":{\"name\":\"x" + serial++ + "\"}}}");
              default -> null;
            })
        .flatMap(request -> probe(request, "not run"));
  }

  private static Optional<Probe> probe(Request request, String reply) {
    return Optional.of(new Probe(request, reply, false));
  }

  private static Optional<Probe> only(Served engine, String family, Request request, String reply) {
    return probe(request, reply).filter(any -> engine.family().equals(family));
  }

  private void row(String call, int target, Function<Served, Optional<Probe>> probe) {
    row(call, target, SAMPLES, BETWEEN_CALLS, probe);
  }

  /** The engines take turns, so they share each pause. */
  private void row(
      String call,
      int target,
      int samples,
      Duration pause,
      Function<Served, Optional<Probe>> probe) {
    double[][] trips = new double[engines.size()][samples];
    for (int n = 0; n < samples; n++) {
      for (int who = 0; who < engines.size(); who++) {
        trips[who][n] = trips(engines.get(who), probe.apply(engines.get(who)), pause);
      }
    }
    Race.row(
        Stream.concat(
                Stream.of(call, target == NO_TARGET ? "" : String.valueOf(target)),
                Arrays.stream(trips)
                    .map(Race::median)
                    .map(
                        count ->
                            count.isNaN()
                                ? "–"
                                : Race.judged(
                                    Race.figure(count),
                                    target == NO_TARGET || Math.round(count) <= target)))
            .toList());
  }

  /** Not a number where the engine has no such call. */
  private static double trips(Served engine, Optional<Probe> probe, Duration pause) {
    return probe
        .map(
            call -> {
              Stdio server = engine.server().after(pause);
              Stdio.Timed reply =
                  call.mayFail() ? server.attempt(call.request()) : server.call(call.request());
              assertThat(reply.text())
                  .as("%s: %s", engine.name(), call.request())
                  .containsPattern(call.reply());
              return reply.millis() / Link.ROUND_TRIP_MILLIS;
            })
        .orElse(Double.NaN);
  }
}
