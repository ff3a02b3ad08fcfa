package mcpdb.calllog;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.text.UserPaths;
import mcpdb.json.Json;

/**
 * A folder with one file of JSON Lines for each day (UTC), shared by all processes. Nothing in it
 * is ever deleted.
 */
public final class FolderLog implements LogSink, LogSource {
  private static final Pattern FILE_NAME = Pattern.compile("calls-\\d{4}-\\d\\d-\\d\\d\\.jsonl");
  private final Path folder;
  private final AtomicInteger lost = new AtomicInteger();

  public FolderLog(Path folder) {
    this.folder = folder;
  }

  @Override
  public void write(LogEntry entry) throws IOException {
    try {
      AppendedFiles.append(
          folder.resolve("calls-" + LocalDate.now(ZoneOffset.UTC) + ".jsonl"),
          Json.write(entry.toJson()));
    } catch (IOException | RuntimeException e) {
      lost.incrementAndGet();
      throw e;
    }
  }

  @Override
  public List<Part> parts() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(Path::toFile)
          .filter(file -> FILE_NAME.matcher(file.getName()).matches() && file.isFile())
          .sorted()
          .map(file -> new Part(file.getName(), file.length(), file.lastModified()))
          .toList();
    } catch (NoSuchFileException e) {
      // The first call makes the folder.
      return List.of();
    }
  }

  @Override
  public byte[] read(String part, long offset, int length) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve(part))) {
      byte[] bytes = new byte[length];
      int read = Channels.newInputStream(file.position(offset)).readNBytes(bytes, 0, length);
      return read == length ? bytes : Arrays.copyOf(bytes, read);
    } catch (NoSuchFileException e) {
      return new byte[0];
    }
  }

  @Override
  public String scope() {
    Path home = UserPaths.home();
    return (folder.startsWith(home) ? Path.of("~").resolve(home.relativize(folder)) : folder)
        .toString();
  }

  @Override
  public int lost() {
    return lost.get();
  }
}
