package mcpdb.engine.redis;

import java.util.function.LongFunction;
import mcpdb.validation.keyvalue.Command;

/**
 * The part of a command that says how many rows it reads.
 *
 * @param rows how many it asks for; not positive if it reads none, or is malformed
 * @param first gives the same command for its first so many rows
 */
record Count(long rows, LongFunction<Command> first) {
  private static final long ALL = Long.MAX_VALUE;

  /** Beyond any key's length, and far from overflowing. */
  private static final long FARTHEST = 1L << 50;

  /** What stands for the count of a command that is malformed. */
  private static final long NONE = Long.MIN_VALUE;

  static Count at(Command command, int position) {
    return new Count(
        command.number(position).stream()
            .map(rows -> Math.max(-FARTHEST, Math.min(FARTHEST, rows)))
            .findFirst()
            .orElse(NONE),
        rows -> command.with(position, rows));
  }

  /**
   * The count that follows the words of {@code option}, at or after {@code from}. The server obeys
   * the last such option. A command without it asks for all rows.
   */
  static Count option(Command command, int from, Object... option) {
    for (int i = command.size() - option.length - 1; i >= from; i--) {
      if (command.keyword(i).equals(option[0]) && command.number(i + option.length).isPresent()) {
        return at(command, i + option.length);
      }
    }
    return new Count(ALL, rows -> command.append(option).append(rows));
  }

  /** For a start and a stop as the third and fourth words, which count from the end if negative. */
  static Count ofIndexes(Command command, long length) {
    if (command.number(2).isEmpty() || command.number(3).isEmpty()) {
      return new Count(NONE, rows -> command);
    }
    long start = Math.min(FARTHEST, command.number(2).getAsLong());
    long stop = Math.min(FARTHEST, command.number(3).getAsLong());
    long from = start < 0 ? Math.max(0, length + start) : start;
    long to = stop >= 0 ? stop : stop == -1 && start >= 0 ? FARTHEST : Math.max(-1, length + stop);
    // The tail of a list stays the tail, though the list has grown since it was measured.
    long sent = start < 0 && stop < 0 ? from - length : from;
    return new Count(to - from + 1, rows -> command.with(2, sent).with(3, sent + rows - 1));
  }

  /** For a command that reads so many where it names no count. */
  Count orElse(long usual) {
    return rows == ALL ? new Count(usual, first) : this;
  }

  /** For a command to which zero means no limit. */
  Count allAtZero() {
    return rows == 0 ? new Count(ALL, first) : this;
  }

  /** For a command to which any lower count means no limit. */
  Count allBelow(long least) {
    return rows < least && rows != NONE ? new Count(ALL, first) : this;
  }
}
