package mcpdb.benchmark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mcpdb.testing.NodePackages;
import mcpdb.testing.Programs;
import mcpdb.testing.Run;

/** Installs the competing servers, and the Node.js that they need. */
final class Peers {
  private static final Path MODULES = install();

  private Peers() {}

  private static Path install() {
    try {
      return NodePackages.install(
              "@bytebase/dbhub@1.4.0", "@toolbox-sdk/server@1.12.0", "mongodb-mcp-server@3.0.4")
          .resolve("node_modules");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String node() {
    Path prefix = NodePackages.HOME.resolve("nodejs");
    if (!Files.exists(prefix)) {
      Run.of(
          new ProcessBuilder(
              Programs.find("micromamba").toString(),
              "create",
              "-q",
              "-y",
              "-p",
              prefix.toString(),
              "-c",
              "conda-forge",
              "nodejs=22"),
          "");
    }
    return prefix.resolve("bin/node").toString();
  }

  static String program(String name) {
    return MODULES.resolve(".bin").resolve(name).toString();
  }

  static String toolbox() {
    File binary = MODULES.resolve("@toolbox-sdk/server-linux-x64/bin/toolbox").toFile();
    if (!binary.setExecutable(true)) {
      throw new IllegalStateException("there is no " + binary);
    }
    return binary.toString();
  }
}
