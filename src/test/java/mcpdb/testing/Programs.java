package mcpdb.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that tests need. */
public final class Programs {
  private Programs() {}

  /** On the PATH. Skips the test if it is not there. */
  public static Path find(String name) {
    return onPath(name).orElseThrow(() -> Unavailable.because(name + " is not on the PATH"));
  }

  /**
   * The same, after installing these Debian packages if the program is missing and the tests run as
   * root.
   */
  public static Path debian(String name, String packages) {
    if (onPath(name).isEmpty()
        && onPath("apt-get").isPresent()
        && System.getProperty("user.name").equals("root")) {
      Run.of(
          new ProcessBuilder(
              "sh",
              "-c",
              "apt-get update -qq && apt-get install -y -qq --no-install-recommends " + packages),
          "");
    }
    return find(name);
  }

  private static Optional<Path> onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
