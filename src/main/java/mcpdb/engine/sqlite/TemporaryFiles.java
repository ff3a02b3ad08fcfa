package mcpdb.engine.sqlite;

import static java.util.Objects.requireNonNullElse;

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
  private static final String LIBRARY_FOLDER = "org.sqlite.tmpdir";

  private static boolean loaded;

  private TemporaryFiles() {}

  /** Left to the first connection, a failure here would read as one of the database file. */
  static synchronized void loadLibrary() {
    String folder = System.getProperty(LIBRARY_FOLDER, System.getProperty("java.io.tmpdir"));
    try {
      if (!loaded) {
        loaded =
            File.separatorChar == '/' ? loadWithoutTrace(folder) : SQLiteJDBCLoader.initialize();
      }
    } catch (Exception e) {
      throw Connecting.cannotConnect(
          "SQLite's library cannot be unpacked into the temporary folder "
              + folder
              + " and loaded from there. Start java with -Dorg.sqlite.tmpdir= and a folder that allows writing and running files.");
    }
  }

  /** The driver deletes its copy only at an orderly exit, and clients kill their servers. */
  private static boolean loadWithoutTrace(String folder) throws Exception {
    File own = Files.createTempDirectory(Path.of(folder), "sqlite").toFile();
    System.setProperty(LIBRARY_FOLDER, own.getPath());
    try {
      return SQLiteJDBCLoader.initialize();
    } finally {
      System.setProperty(LIBRARY_FOLDER, folder);
      Stream.of(requireNonNullElse(own.listFiles(), new File[0])).forEach(File::delete);
      own.delete();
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
