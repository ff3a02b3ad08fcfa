package mcpdb.engine.sqlite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.jdbc.JdbcSession;
import org.jspecify.annotations.Nullable;

/**
 * Interrupts a read under which the process's memory or temporary files grow too far. SQLite has no
 * limit on the files, and the driver's build keeps no count of memory, so it accepts
 * hard_heap_limit and ignores it. A read that ends before the first look costs no measurement.
 */
final class ResourceWatch implements AutoCloseable {
  /** SQLite enforces this one itself. */
  static final int MAX_VALUE_BYTES = 256 << 20;

  private static final long MAX_MEMORY_BYTES = 512L << 20;
  private static final long MIN_TEMPORARY_BYTES = 1024L << 20;
  private static final int MILLIS_BETWEEN_LOOKS = 25;
  private static final Pattern RESIDENT = Pattern.compile("RssAnon:\\s*(\\d+) kB");

  private record Usage(long memory, long files) {}

  private final JdbcSession.Work interrupt;
  private final LongSupplier databaseBytes;
  private Future<?> nextLook;
  private @Nullable Usage first;
  private @Nullable String exceeded;
  private long heapBytes;
  private boolean closed;

  ResourceWatch(JdbcSession.Work interrupt, LongSupplier databaseBytes) {
    this.interrupt = interrupt;
    this.databaseBytes = databaseBytes;
    synchronized (this) {
      nextLook = Threads.after(MILLIS_BETWEEN_LOOKS, this::look);
    }
  }

  /** Why the read was interrupted, if this did it. */
  synchronized Optional<ToolException> failure() {
    return Optional.ofNullable(exceeded).map(ToolException::failed);
  }

  private synchronized void look() {
    if (closed) {
      return;
    }
    nextLook = Threads.after(MILLIS_BETWEEN_LOOKS, this::look);
    Usage now = new Usage(memoryOutsideHeap(), TemporaryFiles.bytes());
    if (first == null) {
      first = now;
    }
    // A large database has large honest sorts.
    long maxFiles = Math.max(MIN_TEMPORARY_BYTES, 2 * databaseBytes.getAsLong());
    if (now.memory() - first.memory() > MAX_MEMORY_BYTES) {
      exceeded =
          "SQLite's memory grew larger than its limit of "
              + (MAX_MEMORY_BYTES >> 20)
              + " MB. Build fewer or smaller values, as with group_concat.";
    } else if (now.files() - first.files() > maxFiles) {
      exceeded =
          "SQLite's temporary files grew larger than their limit of "
              + (maxFiles >> 20)
              + " MB. Sort, group or deduplicate fewer rows or columns, and check that any recursion ends.";
    }
    if (exceeded != null) {
      try {
        interrupt.run();
      } catch (SQLException e) {
        // The connection is closed, so the read is over.
      }
    }
  }

  /**
   * Only Linux tells; elsewhere this is 0. The heap counts as full and at its largest, so that its
   * use is never taken for SQLite's.
   */
  private long memoryOutsideHeap() {
    heapBytes = Math.max(heapBytes, Runtime.getRuntime().totalMemory());
    try {
      Matcher resident =
          RESIDENT.matcher(Files.readString(Path.of("/proc/self/status"), ISO_8859_1));
      return resident.find()
          ? Math.max(0, (Long.parseLong(resident.group(1)) << 10) - heapBytes)
          : 0;
    } catch (IOException e) {
      return 0;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    nextLook.cancel(false);
  }
}
