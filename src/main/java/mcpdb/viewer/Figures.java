package mcpdb.viewer;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mcpdb.json.Json;

/** The counts and the chart of some calls. */
final class Figures {
  private static final int FEWEST_BARS = 20;
  private static final int MOST_BARS = 60;

  /** The lengths of a bar, in seconds. */
  private static final long[] STEPS = {
    1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800,
    604_800, 2_592_000
  };

  private int calls;
  private int refused;
  private int errors;
  private double slowest;

  private void add(CallSummary call) {
    calls++;
    refused += call.outcome().equals("refused") ? 1 : 0;
    errors += call.outcome().equals("error") ? 1 : 0;
    slowest = Math.max(slowest, call.millis());
  }

  private Map<String, Object> toJson() {
    return Json.object("calls", calls, "refused", refused, "errors", errors, "slowest", slowest);
  }

  static Map<String, Object> totals(List<CallSummary> calls) {
    Figures figures = new Figures();
    calls.forEach(figures::add);
    double[] times = calls.stream().mapToDouble(CallSummary::millis).sorted().toArray();
    Map<String, Object> totals = figures.toJson();
    totals.put(
        "median",
        times.length == 0 ? 0 : (times[times.length / 2] + times[(times.length - 1) / 2]) / 2);
    return totals;
  }

  /**
   * Bars of a round length, which start at round times of the reader's zone, given in milliseconds
   * east of UTC.
   */
  static Map<String, Object> chart(List<CallSummary> calls, long zone) {
    if (calls.isEmpty()) {
      return Json.object("bars", List.of());
    }
    LongSummaryStatistics times = calls.stream().mapToLong(CallSummary::time).summaryStatistics();
    long least = (times.getMax() - times.getMin()) / MOST_BARS / 1000 + 1;
    long day = 86_400;
    long step =
        1000
            * LongStream.of(STEPS)
                .filter(seconds -> seconds >= least)
                .findFirst()
                .orElse((least / day + 1) * day);
    long from = times.getMin() - Math.floorMod(times.getMin() + zone, step);
    List<Figures> bars =
        Stream.generate(Figures::new)
            .limit(Math.max(FEWEST_BARS, (times.getMax() - from) / step + 1))
            .toList();
    calls.forEach(call -> bars.get((int) ((call.time() - from) / step)).add(call));
    return Json.object(
        "from", from, "step", step, "bars", bars.stream().map(Figures::toJson).toList());
  }
}
