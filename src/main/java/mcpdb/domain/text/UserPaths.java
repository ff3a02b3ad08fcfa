package mcpdb.domain.text;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import mcpdb.domain.error.ToolException;

/** Paths as people type them in settings. */
public final class UserPaths {
  private UserPaths() {}

  public static Path home() {
    return Path.of(System.getProperty("user.home"));
  }

  /** The absolute path, with a leading {@code ~} read as the home folder. */
  public static Path resolve(String text) {
    try {
      boolean inHome = text.equals("~") || text.startsWith("~/") || text.startsWith("~\\");
      return (inHome ? Path.of(home() + text.substring(1)) : Path.of(text))
          .toAbsolutePath()
          .normalize();
    } catch (InvalidPathException e) {
      throw ToolException.invalid("not a valid path: " + e.getReason() + ".");
    }
  }

  /** With links followed, as far as the path exists. */
  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.getParent() == null ? path : real(path.getParent()).resolve(path.getFileName());
    }
  }
}
