package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import mcpdb.domain.call.Threads;
import mcpdb.domain.file.OwnerOnly;

/** Appends lines to files that are private to the user, and that several processes may share. */
final class AppendedFiles {
  private static final Set<StandardOpenOption> OPTIONS =
      Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);

  private AppendedFiles() {}

  /** The file is opened each time, so it may be rotated or deleted at any moment. */
  static synchronized void append(Path file, String line) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()), OwnerOnly.folder());
    try (FileChannel channel = FileChannel.open(file, OPTIONS, OwnerOnly.file())) {
      // A process that froze while holding the lock must not stall every other's calls.
      if (!Threads.await(2000, () -> isLocked(channel))) {
        throw new IOException("another process keeps it locked");
      }
      long end = channel.size();
      ByteBuffer last = ByteBuffer.allocate(1);
      boolean torn = end > 0 && channel.read(last, end - 1) == 1 && last.get(0) != '\n';
      ByteBuffer bytes = UTF_8.encode((torn ? "\n" : "") + line + "\n");
      while (bytes.hasRemaining()) {
        end += channel.write(bytes, end);
      }
    }
  }

  /**
   * The lock is on a byte past any content, since on Windows it would keep readers out. Closing the
   * channel frees it.
   */
  private static boolean isLocked(FileChannel channel) {
    try {
      return channel.tryLock(Long.MAX_VALUE - 1, 1, false) != null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
