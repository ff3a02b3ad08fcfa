package mcpdb.engine.redis;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.LongFunction;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one call's replies within the {@link Budget}. No command tells the size of a list's or
 * set's elements, and an average hides a few huge ones. So a read that is not known to fit is
 * repeated with a growing count, each time adding only as many unseen elements as there is room
 * for. The last reply is the answer, which makes it that of one command at one moment.
 */
final class StepReader {
  private static final int MOST_STEPS = 100;
  private static final long MOST_MILLIS = 3000;

  /** The most values in a row that is read on a server with room for fewer. */
  private static final int WIDEST_ROW = 4;

  /**
   * What a read draws on.
   *
   * @param weight the most bytes that its rows can come to, or {@link Key#UNWEIGHED}
   * @param average the bytes of an element; negative when unknown
   * @param width the elements in a row
   * @param repeats whether an element can come any number of times, so that {@code weight} bounds
   *     only one row
   */
  record Source(long weight, long average, int width, boolean repeats) {
    static Source of(Key key) {
      return new Source(key.weight(), key.average(), 1, false);
    }

    static Source unweighed(int width) {
      return new Source(Key.UNWEIGHED, -1, width, false);
    }

    Source repeating() {
      return new Source(weight, average, width, true);
    }
  }

  /**
   * @param narrowed whether the read stopped short of both the count and the end
   */
  record Part(Response response, boolean narrowed) {}

  private final Nodes nodes;
  private final Lease lease;
  private final List<String> keys;
  private final long endAtRemainingMillis;
  private @Nullable Budget budget;

  /** {@code keys} are those that the call reads. */
  StepReader(Nodes nodes, Lease lease, List<String> keys) {
    this.nodes = nodes;
    this.lease = lease;
    this.keys = keys;
    long remaining = lease.remainingMillis();
    endAtRemainingMillis = remaining - Math.min(MOST_MILLIS, remaining / 4);
  }

  /** Costs a round trip the first time, which small reads never spend. */
  Budget budget() {
    if (budget == null) {
      budget = Budget.of(nodes, lease, keys);
    }
    return budget;
  }

  boolean fits(long bytes) {
    return bytes <= Budget.SMALL || bytes <= budget().bytes();
  }

  boolean fitsAlone(long bytes) {
    return bytes <= Budget.SMALL || bytes <= budget().bytesOfOne();
  }

  boolean hasTime() {
    return lease.remainingMillis() > endAtRemainingMillis;
  }

  /** Refuses a value that is too large and cannot be split. */
  void requireRoom(String what, long bytes, String advice) {
    if (bytes > Limits.MAX_BUFFERED_BYTES) {
      throw ToolException.tooLarge(what).withHint(advice);
    }
    if (!fitsAlone(bytes)) {
      throw ToolException.refused(
          what
              + " is too large ("
              + Texts.bytes((double) bytes)
              + "), and is not read "
              + budget().reason()
              + ". "
              + advice);
    }
  }

  void requireRoomForAnElement(long average) {
    requireRoom(
        "an average element of this key",
        average,
        "No command reads a part of one. describe_table gives the key's length and size.");
  }

  Part read(Source source, long count, LongFunction<Command> first) {
    return read(source, count, Budget.SMALL, first);
  }

  /**
   * Reads up to {@code count} rows, or fewer once they come to about {@code bytes}.
   *
   * @param first gives the command for the first so many rows
   */
  Part read(Source source, long count, long bytes, LongFunction<Command> first) {
    if (fits((long) ((double) source.weight() * (source.repeats() ? count : 1)))) {
      return new Part(nodes.read(lease, first.apply(count)), false);
    }
    requireRoomForAnElement(source.average());
    if (source.width() > Math.max(WIDEST_ROW, budget().elements())) {
      throw ToolException.refused(
          "a row of "
              + source.width()
              + " values could be too large, and is not read "
              + budget().reason()
              + ". Name up to "
              + WIDEST_ROW
              + " streams or GET patterns at a time.");
    }
    long asked =
        Math.max(step(source, bytes, source.average()), budget().bytes() / source.weight());
    long before = -1;
    for (int steps = 1; ; steps++) {
      Command command = first.apply(Math.min(asked, count));
      Response response = nodes.read(lease, command);
      boolean scan = ScanPage.handles(command);
      LongSummaryStatistics rows =
          Replies.items(command, scan ? response.at(1) : response)
              .mapToLong(String::length)
              .summaryStatistics();
      boolean ended =
          scan
              ? response.at(0).text().equals("0")
              : response.value() == null || rows.getCount() < asked || rows.getCount() == before;
      if (response.failed() || asked >= count || (ended && !isReport(command))) {
        return new Part(response, false);
      }
      if (rows.getSum() >= bytes / 2
          || steps == MOST_STEPS
          || !hasTime()
          || isRandom(command)
          || isReport(command)) {
        return new Part(response, true);
      }
      before = rows.getCount();
      asked += step(source, bytes - rows.getSum(), (long) rows.getAverage());
    }
  }

  /** The rows to add. Where nothing is known of their size, the first one shows it. */
  private long step(Source source, long bytes, long average) {
    long elements = average < 0 ? 1 : Math.min(budget().elements(), bytes / Math.max(1, average));
    return Math.max(1, elements / source.width());
  }

  /** Asked again, it would bring other elements, all of them unseen. */
  private static boolean isRandom(Command command) {
    return command.name().contains("RAND");
  }

  /** Its rows are not the elements that it counts. */
  private static boolean isReport(Command command) {
    return command.name().equals("XINFO STREAM");
  }
}
