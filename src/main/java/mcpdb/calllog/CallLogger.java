package mcpdb.calllog;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import mcpdb.domain.call.CallObserver;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;

/**
 * Follows each call, and writes its redacted entry to every sink. A sink that fails is reported
 * once, and never fails a call.
 */
public final class CallLogger implements CallObserver {
  private final Redactor redactor;
  private final Map<LogSink, String> sinks = new LinkedHashMap<>();
  private final Set<LogSink> reported = ConcurrentHashMap.newKeySet();
  private final LogSource source;

  public CallLogger(LogSettings settings, Redactor redactor) {
    this.redactor = redactor;
    Function<LogEntry, String> format =
        settings.json() ? entry -> Json.write(entry.toJson()) : LogEntry::pretty;
    if (settings.stderr()) {
      sinks.put(new StderrSink(format), "stderr");
    }
    settings
        .file()
        .ifPresent(
            file ->
                sinks.put(
                    entry -> AppendedFiles.append(file, format.apply(entry)), file.toString()));
    source =
        settings.folder().isPresent()
            ? add(new FolderLog(settings.folder().get()), settings.folder().get().toString())
            : settings.port().isPresent() ? add(new MemoryLog(), "memory") : new MemoryLog();
  }

  private <T extends LogSink & LogSource> LogSource add(T log, String name) {
    sinks.put(log, name);
    return log;
  }

  /** What a viewer shows: the folder if there is one, and else this process's latest calls. */
  public LogSource source() {
    return source;
  }

  @Override
  public Observation started(String client, String tool, Map<String, Object> arguments) {
    return new Recording(client, tool, arguments);
  }

  public void flush() {
    sinks.keySet().forEach(LogSink::flush);
  }

  private void write(LogEntry entry) {
    sinks.forEach(
        (sink, name) -> {
          try {
            sink.write(entry);
          } catch (IOException | RuntimeException e) {
            if (reported.add(sink)) {
              Threads.run(
                  () ->
                      System.err.println(
                          "mcp-db-server: the call log cannot write to "
                              + name
                              + " ("
                              + e
                              + "). Calls go on; this is said only once."));
            }
          }
        });
  }

  private static BigDecimal millis(long nanos) {
    return BigDecimal.valueOf(nanos / 10_000, 2);
  }

  private final class Recording implements Observation {
    private final Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final long start = System.nanoTime();
    private final String client;
    private final String tool;
    private final Map<String, Object> arguments;
    private final Queue<LogEntry.Sent> statements = new ConcurrentLinkedQueue<>();
    private volatile String connection = "";

    Recording(String client, String tool, Map<String, Object> arguments) {
      this.client = client;
      this.tool = tool;
      this.arguments = arguments;
    }

    @Override
    public void target(String label) {
      connection = label;
    }

    @Override
    public void sent(String statement, long nanos) {
      statements.add(new LogEntry.Sent(statement, millis(nanos)));
    }

    /** Redaction waits until now, when the call's own password is known. */
    @Override
    public void finished(List<String> blocks, Optional<ErrorKind> error) {
      BigDecimal took = millis(System.nanoTime() - start);
      write(
          redactor.entry(
              new LogEntry(
                  time,
                  client,
                  tool,
                  connection,
                  arguments,
                  List.copyOf(statements),
                  took,
                  error.map(kind -> kind == ErrorKind.REFUSED ? "refused" : "error").orElse("ok"),
                  blocks)));
    }
  }
}
