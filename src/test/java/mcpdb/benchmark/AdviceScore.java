package mcpdb.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.Advised;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;

/**
 * Scores the index advice on a loaded throwaway database that has only primary keys. Its arguments
 * are an administrator's URL, a file of queries, a file of the reference's CREATE INDEX statements,
 * and the ways to ask: {@code diagnose}, or {@code explain_query} for each query. Statements end in
 * a semicolon.
 */
public final class AdviceScore {
  /**
   * {@code work} is in rows and index entries read, and on SQLite in hundreds of steps of its
   * virtual machine.
   */
  private record Cost(double work, double millis) {}

  private final Connection connection;
  private final String engine;
  private final List<String> queries;
  private long steps;

  private AdviceScore(Connection connection, String engine, List<String> queries)
      throws SQLException {
    this.connection = connection;
    this.engine = engine;
    this.queries = queries;
    if (engine.equals("sqlite")) {
      org.sqlite.ProgressHandler.setHandler(
          connection,
          100,
          new org.sqlite.ProgressHandler() {
            @Override
            protected int progress() {
              steps++;
              return 0;
            }
          });
    } else if (engine.equals("postgres")) {
      run(
          "set max_parallel_workers_per_gather = 0; set jit = off; select pg_stat_statements_reset()");
    } else {
      run("truncate performance_schema.events_statements_summary_by_digest");
    }
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    String url = arguments[0];
    ConnectionTarget target = Urls.target(url);
    String engine = url.replaceFirst(":.*", "");
    String jdbc =
        target.isFile()
            ? "jdbc:" + url
            : "jdbc:"
                + (engine.equals("postgres") ? "postgresql" : "mysql")
                + "://"
                + target.address()
                + "/"
                + target.database();
    try (Connection connection =
            DriverManager.getConnection(
                jdbc, target.user(), target.credential().current().reveal());
        McpClient client = McpClient.on(url)) {
      AdviceScore score = new AdviceScore(connection, engine, statements(arguments[1]));
      List<Cost> bare = score.measure();
      Map<String, List<String>> advice = new LinkedHashMap<>();
      for (String way : List.of(arguments).subList(3, arguments.length)) {
        Stream<Answer> replies =
            way.equals("diagnose")
                ? Stream.of(client.call(way, "topic", "indexes"))
                : score.queries.stream().map(query -> client.call(way, "query", query));
        advice.put(
            way,
            replies.flatMap(reply -> Advised.statements(reply.ok()).stream()).distinct().toList());
      }
      List<Cost> reference = score.with("reference", statements(arguments[2]));
      for (Map.Entry<String, List<String>> way : advice.entrySet()) {
        List<Cost> advised = score.with(way.getKey(), way.getValue());
        report("work", Cost::work, bare, reference, advised);
        report("time", Cost::millis, bare, reference, advised);
      }
    }
  }

  private static List<String> statements(String file) throws IOException {
    return Stream.of(Files.readString(Path.of(file)).split(";\\s*\n", -1))
        .map(String::strip)
        .filter(text -> !text.isEmpty())
        .toList();
  }

  private static void report(
      String unit,
      ToDoubleFunction<Cost> figure,
      List<Cost> bare,
      List<Cost> reference,
      List<Cost> advised) {
    ToDoubleFunction<List<Cost>> total = costs -> costs.stream().mapToDouble(figure).sum();
    ToDoubleFunction<List<Cost>> typical =
        costs ->
            Math.exp(
                costs.stream()
                    .mapToDouble(cost -> Math.log(Math.max(1, figure.applyAsDouble(cost))))
                    .average()
                    .orElseThrow());
    for (ToDoubleFunction<List<Cost>> mean : List.of(total, typical)) {
      double before = mean.applyAsDouble(bare);
      double best = before / mean.applyAsDouble(reference);
      double ours = before / mean.applyAsDouble(advised);
      System.out.printf(
          "  %s, %s: speed-up %.2f against %.2f, or %.0f%%%n",
          unit, mean.equals(total) ? "total" : "geometric mean", ours, best, 100 * ours / best);
    }
    System.out.println(
        "  queries with over twice the reference's "
            + unit
            + ": "
            + IntStream.range(0, bare.size())
                .filter(
                    i ->
                        figure.applyAsDouble(advised.get(i))
                            > 2 * figure.applyAsDouble(reference.get(i)) + 20)
                .map(i -> i + 1)
                .boxed()
                .toList());
  }

  private List<Cost> with(String label, List<String> statements) throws SQLException {
    for (String statement : statements) {
      run(statement);
    }
    List<String> indexes =
        statements.stream().filter(statement -> statement.startsWith("CREATE INDEX")).toList();
    analyze(indexes);
    StringBuilder plans = new StringBuilder();
    for (String query : queries) {
      plans.append(
          run((engine.equals("sqlite")
                      ? "explain query plan "
                      : engine.equals("postgres") ? "explain " : "explain format=json ")
                  + query)
              .toString()
              .replaceAll("\"possible_keys\": \\[[^]]*]", ""));
    }
    List<String> unused =
        indexes.stream()
            .map(Advised::name)
            .filter(name -> !Pattern.compile("\\b" + name + "\\b").matcher(plans).find())
            .toList();
    System.out.println(
        label
            + ": "
            + (indexes.size() - unused.size())
            + " of "
            + indexes.size()
            + " indexes used "
            + indexes.stream()
                .map(
                    index ->
                        index.replaceFirst(".* ON ", "")
                            + (unused.contains(Advised.name(index)) ? " UNUSED" : ""))
                .toList());
    List<Cost> costs = measure();
    for (String index : indexes) {
      run(
          "drop index "
              + Advised.name(index)
              + (engine.matches("sqlite|postgres") ? "" : " on " + table(index)));
    }
    return costs;
  }

  private static String table(String index) {
    return index.replaceFirst("(?s).*? ON (\\S+) .*", "$1");
  }

  private void analyze(List<String> indexes) throws SQLException {
    for (String table : indexes.stream().map(AdviceScore::table).distinct().toList()) {
      run((engine.matches("sqlite|postgres") ? "analyze " : "analyze table ") + table);
    }
  }

  /** The time is the best of three runs, or of one for a query that takes a second. */
  private List<Cost> measure() throws SQLException {
    List<Cost> costs = new ArrayList<>();
    connection.setAutoCommit(false);
    for (String query : queries) {
      double work = 0;
      double millis = Double.MAX_VALUE;
      for (int round = 0; round < 3 && (round == 0 || millis < 1000); round++) {
        double before = work();
        long start = System.nanoTime();
        run(query);
        millis = Math.min(millis, (System.nanoTime() - start) / 1e6);
        work = work() - before;
      }
      costs.add(new Cost(work, millis));
    }
    connection.setAutoCommit(true);
    return costs;
  }

  private double work() throws SQLException {
    return engine.equals("sqlite")
        ? (double) steps
        : run(
                engine.equals("postgres")
                    ? "select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class where relnamespace = 'public'::regnamespace"
                    : "show session status like 'Handler_read%'")
            .stream()
            .mapToDouble(Double::parseDouble)
            .sum();
  }

  /** The last cell of each row. */
  private List<String> run(String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (java.sql.Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          cells.add(rows.getString(rows.getMetaData().getColumnCount()));
        }
      }
    }
    return cells;
  }
}
