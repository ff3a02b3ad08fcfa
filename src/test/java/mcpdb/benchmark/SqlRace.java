package mcpdb.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.call.Threads;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.Urls;

/**
 * This server, DBHub and Toolbox on one SQL engine. Literals change with every call, and statement
 * shapes take turns.
 */
final class SqlRace {
  private static final int ORDERS = 100_000;
  private static final int DBHUB = 2;
  private static final int TOOLBOX = 3;

  private static final List<String> POINT_QUERIES =
      List.of(
          "select * from orders where id = %d",
          "select id, status, total from orders where id = %d",
          "SELECT customer, placed FROM orders WHERE id = %d AND total >= 0",
          "select note from orders where id in (%d) limit 1");

  private final SqlDatabase database;
  private final String url;
  private final List<Contestant> contestants;

  /** The floor: the same read from this process, with no stdio, transaction, limit or check. */
  private Connection bare;

  SqlRace(Subject subject) {
    database = subject.database();
    url =
        subject.reader(
            database.fresh(
                "create table orders (id integer primary key, customer varchar(40), status varchar(12), total numeric(10,2), placed varchar(19), note varchar(60))",
                "insert into orders select n, concat('customer', n % 5000, '@shop.example'), case n % 3 when 0 then 'paid' when 1 then 'shipped' else 'refunded' end, n * 37 % 99991 / 100.0, "
                    + "concat('2026-03-', 10 + n % 19, ' 12:', 10 + n % 49, ':00'), case when n % 4 > 0 then concat('gift wrap ', n % 7) end from "
                    + database.series(ORDERS),
                "create table million as select n as id, n * 79 % 1000003 as score from "
                    + database.series(1_000_000),
                subject.analyze() + " orders",
                subject.analyze() + " million"));
    contestants =
        List.of(
            Contestant.tuned(url), Contestant.plain(), Contestant.dbhub(), Contestant.toolbox());
  }

  void run(String title) throws IOException, SQLException {
    Race.header(
        title,
        List.of(
            "Measure",
            "Ours",
            "Plain `java -jar`",
            "DBHub",
            "Toolbox",
            "Bare JDBC",
            "Ratio",
            "Target"));
    warm();
    if (!Urls.target(url).isFile()) {
      overSlowLink();
    }
    cold();
  }

  private static int id(int n) {
    return 1 + (int) (n * 7919L % (ORDERS - 200));
  }

  private static String point(int n) {
    return POINT_QUERIES.get(n % POINT_QUERIES.size()).formatted(id(n));
  }

  private static String hundred(int n) {
    return "select * from orders where id between %d and %d".formatted(id(n), id(n) + 99);
  }

  private void warm() throws SQLException {
    bare = database.connect(url);
    List<Stdio> servers = contestants.stream().map(contestant -> contestant.start(url)).toList();
    time(servers, 30, 100, n -> n % 10 == 0 ? hundred(n) : point(n));
    double[] memory = servers.stream().mapToDouble(Stdio::peakMegabytes).toArray();
    againstFaster("Warm point query, ms", time(servers, 60, 100, SqlRace::point));
    againstFaster(
        "Point query of a new shape each time, ms",
        time(
            servers,
            20,
            50,
            n -> "select id as a%d, status from orders where id = %d".formatted(n, id(n))));
    againstFaster("100 rows, ms", time(servers, 40, 50, SqlRace::hundred));
    againstFaster(
        "Join and aggregate over 20 rows, ms",
        time(
            servers,
            40,
            50,
            n ->
                "select a.status, count(*), sum(b.total) from orders a join orders b on b.id = a.id + 1 where a.id between %d and %d group by a.status"
                    .formatted(id(n), id(n) + 19)));
    againstFaster(
        "`select *` on 100,000 rows, ms", time(servers, 5, 3, n -> "select * from orders"));
    againstFaster(
        "Bytes for 100 rows",
        IntStream.range(0, servers.size())
            .mapToDouble(who -> call(servers, who, hundred(1)).text().getBytes(UTF_8).length)
            .toArray());
    row("Peak memory after 3,000 calls, MB (against DBHub)", memory, memory[0], memory[DBHUB], 2);
    double[] sorted =
        Race.medians(
            2,
            15,
            1,
            (limited, n) ->
                call(
                        servers,
                        0,
                        "select * from million order by score desc"
                            + (limited == 1 ? " limit 100" : ""))
                    .millis());
    Race.row(
        List.of(
            "`ORDER BY` on a million rows, ms: capped / with `LIMIT`",
            Race.figure(sorted[0]) + " / " + Race.figure(sorted[1]),
            "–",
            "–",
            "–",
            "–",
            Race.ratio(sorted[1] / sorted[0]),
            "1x"));
    servers.forEach(Stdio::close);
    bare.close();
  }

  private void overSlowLink() throws IOException, SQLException {
    try (FaultyProxy link = new FaultyProxy(Urls.target(url).endpoints().get(0))) {
      link.delay(Duration.ofMillis(1));
      bare = database.connect(Urls.withAddress(url, link.address()));
      List<Stdio> servers =
          contestants.stream()
              .map(contestant -> contestant.start(Urls.withAddress(url, link.address())))
              .toList();
      time(servers, 2, 100, SqlRace::point);
      double[][] samples = new double[servers.size() + 1][15];
      for (int n = 0; n < samples[0].length; n++) {
        for (int who = 0; who < samples.length; who++) {
          // The turns add up to a little over a second between any one server's calls.
          Threads.await(1100 / samples.length, () -> false);
          samples[who][n] = call(servers, who, point(n)).millis();
        }
      }
      againstFaster(
          "Point query over a 2 ms link, calls a second apart, ms",
          Arrays.stream(samples).mapToDouble(Race::median).toArray());
      servers.forEach(Stdio::close);
      bare.close();
    }
  }

  private void cold() {
    int rounds = 7;
    double[][] first = new double[contestants.size()][rounds];
    double[][] twenty = new double[contestants.size()][rounds];
    double[] start =
        Race.medians(
            contestants.size(),
            rounds,
            1,
            (who, round) -> {
              try (Stdio server = contestants.get(who).start(url)) {
                // A model takes at least this long over its first call.
                Threads.await(2000, () -> false);
                double[] calls =
                    IntStream.range(0, 20)
                        .mapToDouble(
                            n ->
                                server
                                    .call(contestants.get(who).sql().apply(point(20 * round + n)))
                                    .millis())
                        .toArray();
                first[who][round] = calls[0];
                twenty[who][round] = Race.median(calls);
                return server.startMillis();
              }
            });
    double[] median = Arrays.stream(twenty).mapToDouble(Race::median).toArray();
    double[] veryFirst = Arrays.stream(first).mapToDouble(Race::median).toArray();
    row("The first 20 calls, ms each (against DBHub)", median, median[0], median[DBHUB], 2);
    row("The very first call, ms (against DBHub)", veryFirst, veryFirst[0], veryFirst[DBHUB], 2);
    row("Spawn to `tools/list`, ms (against DBHub)", start, start[0], start[DBHUB], 4);
    row("The same, for plain `java -jar`", start, start[1], start[DBHUB], 2);
  }

  private double[] time(List<Stdio> servers, int rounds, int calls, IntFunction<String> sql) {
    return Race.medians(
        servers.size() + 1, rounds, calls, (who, n) -> call(servers, who, sql.apply(n)).millis());
  }

  private Stdio.Timed call(List<Stdio> servers, int who, String sql) {
    return who == servers.size()
        ? bare(sql)
        : servers.get(who).call(contestants.get(who).sql().apply(sql));
  }

  private Stdio.Timed bare(String sql) {
    long start = System.nanoTime();
    StringBuilder text = new StringBuilder();
    try (Statement statement = bare.createStatement();
        ResultSet rows = statement.executeQuery(sql.contains("where") ? sql : sql + " limit 100")) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int i = 1; i <= width; i++) {
          text.append(rows.getString(i));
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return new Stdio.Timed((System.nanoTime() - start) / 1e6, text.toString());
  }

  private static void row(
      String measure, double[] values, double ours, double rival, double target) {
    Race.row(
        measure,
        IntStream.range(0, 5)
            .mapToDouble(i -> i < values.length ? values[i] : Double.NaN)
            .toArray(),
        ours,
        rival,
        target);
  }

  private static void againstFaster(String measure, double[] values) {
    row(measure, values, values[0], Math.min(values[DBHUB], values[TOOLBOX]), 2);
  }
}
