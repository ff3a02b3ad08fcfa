package mcpdb.server;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines of bytes, and never holds more than one message's limit. */
final class LineReader {
  static final int MAX_BYTES = 16 << 20;

  private static final int INITIAL = 1 << 16;

  /** How much of each end of an oversized line is kept, so that its id can be found. */
  private static final int ENDS = 512;

  /** One line without its line end; only its two ends if it was {@code oversized}. */
  static final class Line {
    final byte[] bytes;
    final boolean oversized;

    Line(byte[] bytes, boolean oversized) {
      this.bytes = bytes;
      this.oversized = oversized;
    }
  }

  private final InputStream in;
  private byte[] buffer = new byte[INITIAL];
  private int start;
  private int end;

  LineReader(InputStream in) {
    this.in = in;
  }

  /** Null at the end of input. */
  @Nullable Line next() throws IOException {
    boolean oversized = false;
    for (int at = start; ; at++) {
      if (at == end) {
        if (end - start > MAX_BYTES) {
          oversized = true;
          System.arraycopy(buffer, end - ENDS, buffer, start + ENDS, ENDS);
          end = start + 2 * ENDS;
        }
        at = end - start;
        if (!fill()) {
          return start == end ? null : take(end, end, oversized);
        }
      }
      if (buffer[at] == '\n') {
        return take(at, at + 1, oversized);
      }
    }
  }

  private Line take(int lineEnd, int next, boolean oversized) {
    Line line = new Line(Arrays.copyOfRange(buffer, start, lineEnd), oversized);
    start = next;
    return line;
  }

  /** Moves the unread bytes to the front, and reads more behind them. */
  private boolean fill() throws IOException {
    int unread = end - start;
    byte[] target =
        unread == buffer.length
            ? new byte[Math.min(2 * unread, MAX_BYTES + INITIAL)]
            : unread == 0 && buffer.length > INITIAL ? new byte[INITIAL] : buffer;
    if (target != buffer || start > 0) {
      System.arraycopy(buffer, start, target, 0, unread);
    }
    buffer = target;
    start = 0;
    int count = in.read(buffer, unread, Math.min(INITIAL, buffer.length - unread));
    end = unread + Math.max(0, count);
    return count > 0;
  }
}
