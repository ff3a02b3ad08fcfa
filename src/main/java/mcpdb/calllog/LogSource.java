package mcpdb.calllog;

import java.io.IOException;
import java.util.function.Predicate;

/** A log that can be read back. */
public interface LogSource {
  /** An entry's stored line. Positions sort as text in the order of writing. */
  record Stored(String position, String line) {}

  /**
   * Shows {@code reader} the lines before a position, newest first, until it returns false. An
   * empty position is the end of the log.
   */
  void readBackwards(String before, Predicate<Stored> reader) throws IOException;
}
