package mcpdb.engine.sqlite;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.Connecting;
import org.sqlite.SQLiteJDBCLoader;

/** What SQLite keeps in temporary folders: its own library, and the rows of large sorts. */
final class TemporaryFiles {
  private TemporaryFiles() {}

  /** Left to the first connection, a failure here would read as one of the database file. */
  static void loadLibrary() {
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw Connecting.cannotConnect(
          "SQLite's library cannot be unpacked into the temporary folder "
              + System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"))
              + " and loaded from there. Start java with -Dorg.sqlite.tmpdir= and a folder that allows writing and running files.");
    }
  }

  /**
   * SQLite unlinks its files as it opens them, so they are found among the process's open files.
   * Windows has no such list, and gives 0.
   */
  static long bytes() {
    File[] open = new File("/dev/fd").listFiles();
    return open == null ? 0 : Stream.of(open).mapToLong(TemporaryFiles::bytesIfUnlinked).sum();
  }

  private static long bytesIfUnlinked(File descriptor) {
    try {
      Map<String, Object> file = Files.readAttributes(descriptor.toPath(), "unix:nlink,size");
      return Objects.equals(file.get("nlink"), 0) && file.get("size") instanceof Long size
          ? size
          : 0;
    } catch (IOException | UnsupportedOperationException e) {
      // It has been closed since.
      return 0;
    }
  }

  static boolean canBeMade() {
    try {
      Files.delete(Files.createTempFile(folder(), null, null));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * The first in SQLite's order of search that claims to be writable, else the first that exists.
   */
  private static Path folder() {
    List<Path> folders =
        (File.separatorChar == '/'
                ? Stream.of(
                    System.getenv("SQLITE_TMPDIR"),
                    System.getenv("TMPDIR"),
                    "/var/tmp",
                    "/usr/tmp",
                    "/tmp",
                    ".")
                : Stream.of(System.getenv("TMP"), System.getenv("TEMP"), "."))
            .filter(name -> name != null && !name.isEmpty())
            .map(Path::of)
            .filter(Files::isDirectory)
            .toList();
    return folders.stream().filter(Files::isWritable).findFirst().orElse(folders.get(0));
  }

  static ToolException failure(String problem) {
    return ToolException.failed(
        "this read needs a temporary file, and the folder "
            + folder()
            + " "
            + problem
            + ". Set "
            + (File.separatorChar == '/' ? "SQLITE_TMPDIR" : "TMP")
            + " to a writable folder with room in this server's environment, or sort and group fewer rows.");
  }
}
