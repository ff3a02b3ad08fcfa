package mcpdb.benchmark;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import mcpdb.contract.LargeSchema;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.text.Texts;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;

/**
 * The jobs of understanding a schema, on PostgreSQL. Each peer takes the shortest way that its
 * tools offer.
 */
final class SchemaRace {
  private static final SqlDatabase POSTGRES = Subject.POSTGRES.database();

  private SchemaRace() {}

  static void run() {
    Race.header(
        "Understanding a schema (PostgreSQL)",
        List.of("Measure", "Ours", "DBHub", "Toolbox", "Ratio", "Target"));
    String url = schema(200);
    String other =
        schema(
            200,
            "alter table area_7 add column extra int",
            "create index on area_9 (field_3)",
            "create table added (id int primary key)");
    Contestant tuned = Contestant.tuned(url);
    Request everything = Request.of("list_tables");
    Request allColumns =
        Request.of("search_objects", "object_type", "table", "detail_level", "full", "limit", 1000);
    try (Stdio ours = tuned.start(url);
        Stdio dbhub = Contestant.dbhub().start(url);
        Stdio toolbox = Contestant.toolbox().start(url)) {
      // Neither peer searches comments, so each has to list them.
      bytes(
          "Find a table by a column's comment, among 200: bytes",
          "area_77",
          ours.call(Request.of("search_schema", "text", "chargeback reason")),
          dbhub.call(allColumns),
          toolbox.call(everything));
      bytes(
          "Join three tables: bytes (DBHub shows no keys)",
          "area_20",
          ours.call(Request.of("find_joins", "tables", List.of("area_40", "area_41", "area_20"))),
          null,
          toolbox.call(Request.of("list_tables", "table_names", "area_40,area_41,area_20")));
      double[] compared = {
        size(
            ours.call(
                Request.of("compare_schemas", "other_database", Urls.target(other).database()))),
        2 * size(dbhub.call(allColumns)),
        2 * size(toolbox.call(everything))
      };
      Race.row(
          "Three differences among 200 tables: bytes",
          compared,
          compared[0],
          Math.min(compared[1], compared[2]),
          5);
      List<Stdio> servers = List.of(ours, dbhub, toolbox);
      time(
          "Describe one table, ms",
          200,
          servers,
          n ->
              List.of(
                  Request.of("describe_table", "tables", List.of("area_" + (100 + n % 99))),
                  allColumns.with("pattern", "area_" + (100 + n % 99)),
                  Request.of("list_tables", "table_names", "area_" + (100 + n % 99))));
      time(
          "List 200 tables, ms",
          200,
          servers,
          n ->
              List.of(
                  everything,
                  allColumns.with("detail_level", "names"),
                  everything.with("output_format", "simple")));
    }
    large(tuned);
  }

  private static void large(Contestant tuned) {
    String large = schema(5000);
    Contestant small =
        new Contestant(
            tuned.name(),
            url -> {
              ProcessBuilder builder = tuned.command().apply(url);
              builder.command().replaceAll(word -> word.startsWith("-Xmx") ? "-Xmx256m" : word);
              return builder;
            },
            tuned.sql());
    try (Stdio ours = small.start(large);
        Stdio tenth = small.start(schema(500));
        Stdio dbhub = Contestant.dbhub().start(large)) {
      time(
          "Search the columns of 5,000 tables, ms",
          2,
          List.of(ours, dbhub),
          n ->
              List.of(
                  Request.of("search_schema", "text", "chargeback"),
                  Request.of(
                      "search_objects", "object_type", "column", "pattern", "%chargeback%")));
      Race.header(
          "From 500 to 5,000 tables of 20 columns, in a 256 MB heap",
          List.of("Tool", "500, ms", "5,000, ms", "Growth"));
      for (Request request :
          List.of(
              Request.of("list_tables"),
              Request.of("search_schema", "text", "chargeback"),
              Request.of("describe_table", "tables", "area_77"),
              Request.of("find_joins", "tables", List.of("area_300", "area_499")),
              Request.of("compare_schemas", "other_database", "postgres"),
              Request.of("diagnose", "topic", "indexes"))) {
        double[] times =
            Race.medians(2, 3, 3, (who, n) -> (who == 0 ? tenth : ours).call(request).millis());
        Race.row(
            List.of(
                "`" + request.tool() + "`",
                Race.figure(times[0]),
                Race.figure(times[1]),
                Race.ratio(times[1] / times[0])));
      }
    }
  }

  private static String schema(int tables, String... changes) {
    String url = LargeSchema.create(POSTGRES, tables);
    POSTGRES.execute(url, changes);
    POSTGRES.execute(
        url,
        "comment on column area_77.field_9 is 'Chargeback reason, as the bank gave it'",
        "analyze pg_class, pg_attribute, pg_constraint, pg_index, pg_description");
    return Subject.POSTGRES.reader(url);
  }

  private static void bytes(String job, String expected, Stdio.Timed... replies) {
    if (Stream.of(replies).anyMatch(reply -> reply != null && !reply.text().contains(expected))) {
      throw new IllegalStateException("a server did not do the job: " + job);
    }
    row(
        job,
        Stream.of(replies).mapToDouble(reply -> reply == null ? Double.NaN : size(reply)).toArray(),
        5);
  }

  private static double size(Stdio.Timed reply) {
    return Texts.utf8Length(reply.text());
  }

  private static void time(
      String job, int rounds, List<Stdio> servers, IntFunction<List<Request>> requests) {
    double[] times =
        Race.medians(
            servers.size(),
            rounds,
            3,
            (who, n) -> servers.get(who).call(requests.apply(n).get(who)).millis());
    row(job, new double[] {times[0], times[1], times.length > 2 ? times[2] : Double.NaN}, 2);
  }

  private static void row(String job, double[] values, double target) {
    Race.row(
        job,
        values,
        values[0],
        Arrays.stream(values).skip(1).filter(Double::isFinite).min().orElseThrow(),
        target);
  }
}
