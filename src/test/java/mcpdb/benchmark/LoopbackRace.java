package mcpdb.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.testing.Request;

/**
 * A new process's start, first calls and memory against DBHub's, and a warm loop against Toolbox's,
 * with the database on the same machine.
 */
final class LoopbackRace {
  private static final int PROCESSES = 5;
  private static final int CALLS = 50;
  private static final int OURS = 0;
  private static final int DBHUB = 1;

  /** With six processes taking turns, each one's calls are about a fifth of a second apart. */
  private static final Duration BEFORE_EACH_CALL = Duration.ofMillis(30);

  private static final List<String> COLUMNS =
      List.of(
          "tracking_code",
          "id, tracking_code",
          "*",
          "tracking_code, order_status",
          "account_id, placed_at, tracking_code");
  private static final List<String> FILTERS =
      List.of(
          "id = %d",
          "id in (%d)",
          "id = %d and account_id > 0",
          "id >= %d order by id limit 5",
          "id between %1$d and %1$d + 9",
          "id = %d and placed_at is not null",
          "id = %d or id = 1",
          "id = %d and order_status <> 'new'",
          "id <= %d order by id desc limit 3",
          "id = %d and tracking_code like 'TR%%'");

  private final String engine;
  private final String url;
  private final List<Contestant> contestants;
  private final double[][] start = new double[2][PROCESSES];
  private final double[][] memory = new double[2][PROCESSES];
  private final double[][][] calls = new double[2][CALLS][PROCESSES];
  private final Stdio[] servers = new Stdio[2];

  private LoopbackRace(Subject subject) {
    engine = subject.name();
    url = subject.reader(Shop.create(subject));
    contestants = List.of(Contestant.ours(url), Contestant.DBHUB);
  }

  static void run() {
    List<LoopbackRace> races =
        Stream.of(Subject.POSTGRES, Subject.MYSQL, Subject.SQLITE).map(LoopbackRace::new).toList();
    for (int process = 0; process < PROCESSES; process++) {
      converse(races, process);
    }
    Race.header(
        "On loopback: ours / the peer's",
        Stream.concat(Stream.of("Measure", "Target"), races.stream().map(race -> race.engine))
            .toList());
    BiConsumer<List<String>, Function<LoopbackRace, String>> row =
        (head, cell) -> Race.row(Stream.concat(head.stream(), races.stream().map(cell)).toList());
    row.accept(
        List.of("The very first call, ms", "1x DBHub"),
        race -> compared(who -> race.eachCall(who)[0], 1));
    row.accept(
        List.of("The median of the first 50 calls, ms", "1x DBHub"),
        race -> compared(who -> Race.median(race.eachCall(who)), 1));
    row.accept(
        List.of("Calls of those 50 that are slower than DBHub's", "0"), LoopbackRace::slowerCalls);
    row.accept(
        List.of("Start, up to the list of tools, ms", "4x DBHub"),
        race -> compared(who -> Race.median(race.start[who]), 4));
    row.accept(
        List.of("Peak memory after the 50 calls, MB", "2x DBHub"),
        race -> compared(who -> Race.median(race.memory[who]), 2));
    row.accept(List.of("A warm loop against Toolbox, ms a call", "None"), LoopbackRace::warmLoop);
  }

  private static void converse(List<LoopbackRace> races, int process) {
    for (int who : List.of(DBHUB, OURS)) {
      for (LoopbackRace race : races) {
        race.servers[who] = race.contestants.get(who).start(race.url);
        race.start[who][process] = race.servers[who].startMillis();
        // Ours goes on loading in the background, which must not slow the next one's start.
        Race.pause(Duration.ofMillis(who == OURS ? 1500 : 100));
      }
    }
    for (int n = 0; n < CALLS; n++) {
      for (LoopbackRace race : races) {
        for (int turn = 0; turn < 2; turn++) {
          int who = (turn + process) % 2;
          Race.pause(BEFORE_EACH_CALL);
          race.servers[who].after(Duration.ofSeconds(n == 0 ? 2 : 0));
          race.calls[who][n][process] =
              read(race.servers[who], who == OURS, n, process * CALLS + n);
        }
      }
    }
    for (LoopbackRace race : races) {
      for (int who : List.of(OURS, DBHUB)) {
        race.memory[who][process] = race.servers[who].peakMegabytes();
        race.servers[who].close();
      }
    }
  }

  /** Times a read. The first 50 shapes all differ, and so do the numbers' literals. */
  private static double read(Stdio server, boolean ours, int shape, int number) {
    int id = 1 + number * 7919 % Shop.ORDERS;
    String sql =
        "select "
            + COLUMNS.get((shape + shape / FILTERS.size()) % COLUMNS.size())
            + " from sales_order where "
            + FILTERS.get(shape % FILTERS.size()).formatted(id);
    Stdio.Timed reply = server.call(ours ? Request.query(sql) : Contestant.sql(sql));
    assertThat(reply.text()).contains("TR" + id);
    return reply.millis();
  }

  /** The first call's median over the processes, the second's, and so on. */
  private double[] eachCall(int who) {
    return Arrays.stream(calls[who]).mapToDouble(Race::median).toArray();
  }

  private String slowerCalls() {
    double[] ours = eachCall(OURS);
    double[] dbhub = eachCall(DBHUB);
    long slower = IntStream.range(0, CALLS).filter(n -> ours[n] > dbhub[n]).count();
    return Race.judged(String.valueOf(slower), slower == 0);
  }

  private String warmLoop() {
    try (Stdio ours = contestants.get(OURS).start(url);
        Stdio toolbox = Contestant.TOOLBOX.start(url)) {
      ToDoubleBiFunction<Integer, Integer> call =
          (who, n) -> read(who == OURS ? ours : toolbox, who == OURS, n % 3, n);
      Race.medians(2, 30, 100, call);
      double[] times = Race.medians(2, 20, 100, (who, n) -> call.applyAsDouble(who, 3000 + n));
      return Race.figure(times[0])
          + " / "
          + Race.figure(times[1])
          + ", "
          + Race.ratio(times[1] / times[0]);
    }
  }

  private static String compared(IntToDoubleFunction value, double target) {
    double ours = value.applyAsDouble(OURS);
    double dbhub = value.applyAsDouble(DBHUB);
    return Race.figure(ours)
        + " / "
        + Race.figure(dbhub)
        + ", "
        + Race.against(ours, dbhub, target);
  }
}
