package mcpdb.calllog;

import java.io.IOException;
import java.util.List;

/** A log that can be read back, as parts that hold one entry a line and only ever grow. */
public interface LogSource {
  /** A file, or its like in memory. {@code changed} differs after each write. */
  record Part(String name, long size, long changed) {}

  /** Oldest first. */
  List<Part> parts() throws IOException;

  /** Fewer bytes where the part ends sooner, and none if it is gone. */
  byte[] read(String part, long offset, int length) throws IOException;

  /** Whose calls it holds, for the reader. */
  String scope();

  /** How many calls of this process could not be written to it. */
  default int lost() {
    return 0;
  }
}
