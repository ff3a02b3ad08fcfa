package mcpdb.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import mcpdb.domain.call.Threads;
import mcpdb.domain.text.Texts;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.Jar;
import mcpdb.testing.NodePackages;
import mcpdb.testing.Programs;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;

/** A million rows to a file: against psql's copy, and against mongodb-mcp-server's export. */
final class ExportRace {
  private static final int ROWS = 1_000_000;
  private static final int ROUNDS = 7;

  private interface Job {
    void run() throws IOException;
  }

  /** A way to export, and the CPU seconds that its process has used so far. */
  private record Entrant(Job job, DoubleSupplier cpu) {}

  private ExportRace() {}

  static void run() throws IOException {
    Path folder = Files.createTempDirectory("exports");
    postgres(folder);
    mongodb(folder);
    empty(folder);
  }

  private static void postgres(Path folder) {
    String url =
        PostgresDatabase.INSTANCE.fresh(
            "create table orders as select n as id, 'customer' || n % 5000 || '@shop.example' as customer, (array['paid', 'shipped', 'refunded'])[n % 3 + 1] as status, (n::bigint * 37 % 99991 / 100.0)::numeric(10, 2) as total, timestamptz '2026-02-01' + n * interval '1 minute' as placed, case when n % 10 = 0 then 'Leave it at the door, please' end as note from generate_series(1, "
                + ROWS
                + ") n",
            "vacuum analyze orders");
    Path psql = NodePackages.HOME.resolve("postgresql-18/bin/psql");
    DoubleAdder psqlCpu = new DoubleAdder();
    Entrant copy =
        new Entrant(
            () -> {
              Run run =
                  Run.of(
                      Jar.with(
                          Map.of("TIMEFORMAT", "%U %S"),
                          List.of(
                              "bash",
                              "-c",
                              "time \"$@\"",
                              "bash",
                              (Files.exists(psql) ? psql : Programs.find("psql")).toString(),
                              "-X",
                              url,
                              "-c",
                              "\\copy (select * from orders) to '"
                                  + folder.resolve("psql.csv")
                                  + "' csv header")),
                      "");
              assertThat(run.out()).as(run.err()).contains("COPY " + ROWS);
              Stream.of(Texts.words(run.err()))
                  .mapToDouble(Double::parseDouble)
                  .forEach(psqlCpu::add);
            },
            psqlCpu::sum);
    Race.header(
        "Export of a million rows from PostgreSQL",
        List.of("Measure", "Ours", "psql", "Ratio", "Target"));
    try (Stdio ours = exporter(url, folder)) {
      race(
          "CSV",
          saving(ours, Request.query("select * from orders"), "a.csv"),
          copy,
          1 / 1.5,
          folder);
    }
  }

  private static void mongodb(Path folder) {
    String url =
        MongoTestDatabase.INSTANCE.create(
            MongoTestDatabase.fill(
                "orders",
                ROWS,
                "{_id: '$n', customer: {$concat: ['customer', {$toString: {$mod: ['$n', 5000]}}, '@shop.example']}, status: {$arrayElemAt: [['paid', 'shipped', 'refunded'], {$mod: ['$n', 3]}]},"
                    + " total: {$divide: [{$mod: [{$multiply: ['$n', 37]}, 99991]}, 100]}, placed: {$toDate: {$add: [1770000000000, {$multiply: ['$n', 60000]}]}}}"));
    Request export =
        Request.of(
            "export",
            "connectionId",
            "preconfigured",
            "database",
            Urls.target(url).database(),
            "collection",
            "orders",
            "exportTitle",
            "orders",
            "exportTarget",
            List.of(Map.of("name", "find", "arguments", Map.of("limit", ROWS))));
    Race.header(
        "Export of a million documents from MongoDB",
        List.of("Measure", "Ours", "mongodb-mcp-server", "Ratio", "Target"));
    try (Stdio ours = exporter(url, folder);
        Stdio peer =
            Contestant.MONGODB_MCP.start(url, Map.of("MDB_MCP_EXPORTS_PATH", folder.toString()))) {
      // It answers at once, and writes an array in the background.
      Entrant theirs =
          new Entrant(
              () -> {
                File file =
                    new File(
                        peer.call(export)
                            .text()
                            .replaceFirst("(?s).*under path - \"([^\"]+)\".*", "$1"));
                assertThat(Threads.await(600_000, () -> endsArray(file))).isTrue();
              },
              peer::cpuSeconds);
      race(
          "JSON",
          saving(ours, Request.of("find_documents", "collection", "orders"), "a.jsonl"),
          theirs,
          2,
          folder);
    }
  }

  private static boolean endsArray(File file) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      in.seek(in.length() - 1);
      return in.read() == ']';
    } catch (IOException e) {
      return false;
    }
  }

  private static Stdio exporter(String url, Path folder) {
    Map<String, String> settings = Map.of("DB_EXPORT_DIR", folder.toString());
    return Contestant.ours(url, settings).start(url, settings);
  }

  private static Entrant saving(Stdio ours, Request read, String name) {
    return new Entrant(
        () ->
            assertThat(ours.call(read.with("save_as", name)).text()).contains(ROWS + " rows saved"),
        ours::cpuSeconds);
  }

  private static void race(String format, Entrant ours, Entrant rival, double target, Path folder) {
    List<Entrant> entrants = List.of(ours, rival);
    double[][] millis = new double[2][ROUNDS];
    double[][] cpu = new double[2][ROUNDS];
    double[] times =
        Race.medians(
            2,
            ROUNDS,
            1,
            (who, round) -> {
              try {
                Entrant entrant = entrants.get(who);
                double cpuBefore = entrant.cpu().getAsDouble();
                long start = System.nanoTime();
                entrant.job().run();
                millis[who][round] = (System.nanoTime() - start) / 1e6;
                cpu[who][round] = 1000 * (entrant.cpu().getAsDouble() - cpuBefore);
                try (Stream<Path> files = Files.walk(folder)) {
                  files.filter(Files::isRegularFile).forEach(file -> file.toFile().delete());
                }
                return millis[who][round];
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    Race.row(
        List.of(
            format + ", ms",
            Race.figure(times[0]),
            Race.figure(times[1]),
            Race.against(times[0], times[1], target),
            Race.ratio(target)));
    untargeted(format + ", the first time, ms", millis[0][0], millis[1][0]);
    untargeted(format + ", the client's CPU, ms", Race.median(cpu[0]), Race.median(cpu[1]));
  }

  private static void untargeted(String measure, double ours, double rival) {
    Race.row(List.of(measure, Race.figure(ours), Race.figure(rival), Race.ratio(rival / ours), ""));
  }

  private static void empty(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }
}
