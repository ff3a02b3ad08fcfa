package mcpdb.calllog;

import java.io.IOException;

/** A place to which entries are written. */
public interface LogSink {
  void write(LogEntry entry) throws IOException;

  /** Finishes what is still being written. */
  default void flush() {}
}
