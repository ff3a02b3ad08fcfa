package mcpdb.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.file.Resources;
import mcpdb.domain.text.UserPaths;

/**
 * The command line that starts this server from any folder, tuned for a long-lived process that
 * mostly waits.
 */
record Launch(Optional<Path> envFile, boolean exports) {
  /** The flags that give up speed in long runs, for a quicker and smaller conversation. */
  private static final Pattern FOR_SHORT_CALLS =
      Pattern.compile(
          "-XX:(TieredStopAtLevel|CompileThresholdScaling|CICompilerCount|NewRatio)=.*");

  /**
   * An export repays the optimising compiler. Less inlining and unrolling keep its memory small.
   */
  private static final List<String> FOR_EXPORTS =
      List.of("-XX:MaxInlineLevel=2", "-XX:LoopUnrollLimit=0", "-XX:FreqInlineSize=60");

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
    List<String> arguments = new ArrayList<>(flags());
    arguments.addAll(further);
    arguments.addAll(List.of("-jar", jar()));
    envFile.ifPresent(file -> arguments.addAll(List.of("--env-file", file.toString())));
    return arguments;
  }

  private List<String> flags() {
    Stream<String> usual =
        Resources.text(Launch.class, "/mcpdb/jvm.options")
            .lines()
            .filter(line -> line.startsWith("-"));
    return (exports
            ? Stream.concat(
                usual.filter(FOR_SHORT_CALLS.asMatchPredicate().negate()), FOR_EXPORTS.stream())
            : usual)
        .toList();
  }
}
