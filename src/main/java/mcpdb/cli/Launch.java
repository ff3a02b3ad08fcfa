package mcpdb.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.text.UserPaths;

/**
 * The command line that starts this server from any folder, tuned for a long-lived process that
 * mostly waits.
 */
record Launch(Optional<Path> envFile) {
  private static final List<String> FLAGS =
      List.of(
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UseSerialGC",
          "-Xms12m",
          "-Xmx512m",
          "-XX:-UsePerfData",
          // Less inlining and unrolling keep the optimising compiler's own memory small.
          "-XX:MaxInlineLevel=2",
          "-XX:LoopUnrollLimit=0",
          "-XX:FreqInlineSize=60",
          // The JVM's own warnings, as about an outdated archive, would go to stdout.
          "-Xlog:disable",
          "-Xlog:all=warning:stderr");

  String java() {
    return Path.of(
            System.getProperty("java.home"), "bin", File.separatorChar == '/' ? "java" : "java.exe")
        .toString();
  }

  String jar() {
    return UserPaths.resolve(System.getProperty("java.class.path")).toString();
  }

  /** {@code further} are more flags for the JVM. */
  List<String> arguments(List<String> further) {
    List<String> arguments = new ArrayList<>(FLAGS);
    arguments.addAll(further);
    arguments.addAll(List.of("-jar", jar()));
    envFile.ifPresent(file -> arguments.addAll(List.of("--env-file", file.toString())));
    return arguments;
  }
}
