package mcpdb.benchmark;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleBiFunction;

/**
 * Takes turns among contestants, so that whatever else the machine does hits them alike, and prints
 * rows of Markdown.
 */
final class Race {
  private Race() {}

  /**
   * Each contestant's median over {@code rounds} turns of {@code calls} measurements, the order
   * rotating from round to round.
   *
   * @param measure given the contestant's index and the measurement's number
   */
  static double[] medians(
      int contestants, int rounds, int calls, ToDoubleBiFunction<Integer, Integer> measure) {
    double[][] samples = new double[contestants][rounds * calls];
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < contestants; turn++) {
        int who = (turn + round) % contestants;
        for (int n = round * calls; n < (round + 1) * calls; n++) {
          samples[who][n] = measure.applyAsDouble(who, n);
        }
      }
    }
    return Arrays.stream(samples).mapToDouble(Race::median).toArray();
  }

  static double median(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[sorted.length / 2];
  }

  static void header(String title, List<String> columns) {
    System.out.println("\n### " + title + "\n");
    row(columns);
    row(Collections.nCopies(columns.size(), "---"));
  }

  static void row(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  static void pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    while (end - System.nanoTime() > 0) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  /**
   * How many times better ours is than the rival, where less is better, marked if that is short of
   * the target.
   */
  static String against(double ours, double rival, double target) {
    return judged(ratio(rival / ours), rival / ours >= target);
  }

  static String judged(String cell, boolean met) {
    return met ? cell : "**" + cell + " missed**";
  }

  static String ratio(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.2fx" : "%.0fx", value);
  }

  static String figure(double value) {
    return String.format(Locale.ROOT, value < 1 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
  }
}
