package mcpdb.format.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.file.OwnerOnly;
import mcpdb.domain.rows.ExportLimits;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private, hidden file that is being written. It is gone once closed, unless it was published
 * under its real name.
 */
final class PartFile extends OutputStream {
  private static final Logger LOG = LoggerFactory.getLogger(PartFile.class);
  private static final String START = ".mcp-db-export-";
  private static final String END = ".part";

  /**
   * Closing any channel to a file frees this process's lock on it, so it never opens its own twice.
   */
  private static final String OWN_START = START + UUID.randomUUID() + "-";

  private static final AtomicLong CREATED = new AtomicLong();

  /** Long enough for a new file's writer to have locked it. */
  private static final long NEW_MILLIS = 10_000;

  /**
   * The disk takes this much at a time in the background, so that little is left to wait for at the
   * end.
   */
  private static final int SYNC_BYTES = 8 << 20;

  private final Path path;
  private final FileChannel channel;
  private final int maxMegabytes;

  /** BufferedOutputStream would take a lock for every cell. */
  private final byte[] buffer = new byte[1 << 16];

  private int held;
  private long written;
  private long syncedAt;
  private CompletableFuture<Void> syncing = CompletableFuture.completedFuture(null);

  PartFile(Path folder, int maxMegabytes) throws IOException {
    this.path = folder.resolve(OWN_START + CREATED.incrementAndGet() + END);
    this.channel =
        FileChannel.open(
            path,
            Set.of(
                StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
            OwnerOnly.file());
    this.maxMegabytes = maxMegabytes;
    try {
      channel.tryLock();
    } catch (IOException e) {
      LOG.debug("The export folder has no locks, so no process will sweep it", e);
    }
  }

  /** Deletes what killed processes have left. A living one holds a lock on its file. */
  static void sweep(Path folder) {
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder, START + "*" + END)) {
      for (Path part : parts) {
        if (!part.getFileName().toString().startsWith(OWN_START)) {
          deleteIfAbandoned(part);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("Cannot list {}", folder, e);
    }
  }

  private static synchronized void deleteIfAbandoned(Path part) {
    try {
      BasicFileAttributes file =
          Files.readAttributes(part, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (file.isRegularFile()
          && file.lastModifiedTime().toMillis() < System.currentTimeMillis() - NEW_MILLIS) {
        try (FileChannel other =
            FileChannel.open(part, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
          if (other.tryLock() != null) {
            Files.delete(part);
          }
        }
      }
    } catch (IOException e) {
      LOG.debug("Cannot remove {}", part, e);
    }
  }

  @Override
  public void write(int value) throws IOException {
    if (held == buffer.length) {
      flush();
    }
    buffer[held++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (held == buffer.length) {
        flush();
      }
      int count = Math.min(length - done, buffer.length - held);
      System.arraycopy(bytes, offset + done, buffer, held, count);
      held += count;
      done += count;
    }
  }

  @Override
  public void flush() throws IOException {
    if (size() > (long) maxMegabytes << 20) {
      throw ToolException.refused(
          "the export passes the limit of "
              + maxMegabytes
              + " MB ("
              + ExportLimits.SIZE_SETTING
              + "). Select less, or save it in parts.");
    }
    for (ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, held); bytes.hasRemaining(); ) {
      written += channel.write(bytes);
    }
    held = 0;
    if (written - syncedAt > SYNC_BYTES && syncing.isDone()) {
      syncedAt = written;
      syncing = syncing.thenRunAsync(this::force, Threads.WORKERS);
    }
  }

  private void force() {
    try {
      channel.force(false);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  long size() {
    return written + held;
  }

  void clear() throws IOException {
    channel.truncate(0);
    written = 0;
    syncedAt = 0;
    held = 0;
  }

  /** What was written, as text. Closing this file closes the reader too. */
  BufferedReader reread() throws IOException {
    flush();
    return new BufferedReader(Channels.newReader(channel.position(0), UTF_8));
  }

  /** After this, not even a power cut leaves only a part of the content. */
  void sync() throws IOException {
    flush();
    // The system reports a failed write only once, so that of an earlier sync counts too.
    try {
      syncing.join();
    } catch (CompletionException e) {
      throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
    }
    channel.force(false);
  }

  /**
   * Throws {@link FileAlreadyExistsException} if anything has that name, a dangling link included.
   */
  void publish(Path target) throws IOException {
    try {
      // A rename would replace what another process has put there since it was looked for.
      Files.createLink(target, path);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (IOException | UnsupportedOperationException e) {
      LOG.debug("The export folder has no hard links", e);
      channel.close();
      Files.move(path, target);
    }
  }

  @Override
  public void close() {
    try (channel) {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      LOG.debug("Cannot remove {}", path, e);
    }
  }
}
