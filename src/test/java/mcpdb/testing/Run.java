package mcpdb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that has ended. */
public record Run(int status, String out, String err) {
  public static Run of(ProcessBuilder builder, String input) {
    try {
      Path out = Files.createTempFile("run", ".out");
      Path err = Files.createTempFile("run", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      if (!process.waitFor(15, TimeUnit.MINUTES)) {
        process.destroyForcibly().waitFor();
      }
      Run run =
          new Run(
              process.exitValue(),
              new String(Files.readAllBytes(out), UTF_8),
              new String(Files.readAllBytes(err), UTF_8));
      Files.delete(out);
      Files.delete(err);
      return run;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs a command of the packaged jar. */
  public static Run jar(Map<String, String> settings, String... arguments) {
    return of(Jar.process(settings, arguments), "");
  }
}
