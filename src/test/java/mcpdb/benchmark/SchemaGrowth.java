package mcpdb.benchmark;

import java.util.List;
import mcpdb.contract.LargeSchema;
import mcpdb.contract.SqlDatabase;
import mcpdb.testing.Request;

/** How the schema tools' times grow with the number of tables, on PostgreSQL over loopback. */
final class SchemaGrowth {
  private SchemaGrowth() {}

  static void run() {
    try (Stdio small = start(500);
        Stdio large = start(5000)) {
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
            Race.medians(2, 3, 3, (who, n) -> (who == 0 ? small : large).call(request).millis());
        Race.row(
            List.of(
                "`" + request.tool() + "`",
                Race.figure(times[0]),
                Race.figure(times[1]),
                Race.ratio(times[1] / times[0])));
      }
    }
  }

  private static Stdio start(int tables) {
    SqlDatabase postgres = Subject.POSTGRES.database();
    String url = LargeSchema.create(postgres, tables);
    postgres.execute(
        url,
        "comment on column area_77.field_9 is 'Chargeback reason, as the bank gave it'",
        "analyze pg_class, pg_attribute, pg_constraint, pg_index, pg_description");
    ProcessBuilder builder = Contestant.ours(url).command().apply(Subject.POSTGRES.reader(url));
    builder.command().replaceAll(word -> word.startsWith("-Xmx") ? "-Xmx256m" : word);
    return new Stdio(builder);
  }
}
