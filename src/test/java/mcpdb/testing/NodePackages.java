package mcpdb.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Installs npm packages beside the test servers, once. */
public final class NodePackages {
  /** Where the test servers' programs are kept too. */
  public static final Path HOME =
      Path.of(
          System.getenv()
              .getOrDefault(
                  "ENGINES_HOME", System.getProperty("java.io.tmpdir") + "/mcp-db-engines"));

  private NodePackages() {}

  /** Returns the folder that holds their {@code node_modules}. */
  public static Path install(String... packages) throws IOException {
    Path folder =
        Files.createDirectories(
            HOME.resolve("npm-" + Integer.toHexString(Arrays.hashCode(packages))));
    if (!Files.exists(folder.resolve("package-lock.json"))) {
      Run run =
          Run.of(
              new ProcessBuilder(
                  Stream.concat(
                          Stream.of(
                              Programs.find("npm").toString(),
                              "install",
                              "--prefix",
                              folder.toString()),
                          Stream.of(packages))
                      .toList()),
              "");
      if (run.status() != 0) {
        throw Unavailable.because("npm could not install " + List.of(packages) + ": " + run.err());
      }
    }
    return folder;
  }
}
