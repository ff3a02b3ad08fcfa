package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** The diagnostic log of {@code DB_DEBUG}: this program's and the pool's slf4j output, redacted. */
public final class DebugLog {
  private static final String SETTING = "org.slf4j.simpleLogger.";

  private DebugLog() {}

  /** Spares the start slf4j's search of the jar for a logger, which would then print nothing. */
  public static void switchOff() {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  /** It must run before the first logger is made, since slf4j-simple reads its settings once. */
  public static void switchOn(Redactor redactor) {
    // System.out is never the process's stdout here, so it is free to be the logger's own stream.
    System.setOut(
        new PrintStream(System.err, true, UTF_8) {
          @Override
          public void print(@Nullable String text) {
            super.print(redactor.redact(String.valueOf(text)));
          }
        });
    System.setProperty(SETTING + "logFile", "System.out");
    System.setProperty(SETTING + "log.mcpdb", "debug");
    System.setProperty(SETTING + "log.com.zaxxer.hikari.pool", "debug");
  }
}
