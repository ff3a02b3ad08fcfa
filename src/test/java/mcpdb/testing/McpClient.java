package mcpdb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.ApplicationFactory;
import mcpdb.cli.Application;
import mcpdb.domain.call.Threads;
import mcpdb.json.Json;
import mcpdb.server.McpDbServer;

/**
 * Talks to a server over its stdio. Closing it fails if anything but protocol came out, or a
 * request was answered twice.
 */
public final class McpClient implements AutoCloseable {
  /** Where the server runs. */
  public enum Mode {
    IN_PROCESS,
    JAR
  }

  private final OutputStream toServer;
  private final Process process;
  private final Path stderr;
  private final AtomicLong ids = new AtomicLong();
  private final Map<String, CompletableFuture<Map<String, Object>>> responses =
      new ConcurrentHashMap<>();
  private final BlockingQueue<Object> others = new LinkedBlockingQueue<>();
  private final List<String> faults = new CopyOnWriteArrayList<>();

  private McpClient(OutputStream toServer, InputStream fromServer, Process process, Path stderr) {
    this.toServer = toServer;
    this.process = process;
    this.stderr = stderr;
    Threads.run(() -> listen(fromServer));
  }

  /** The packaged jar on one URL, after the handshake. */
  public static McpClient on(String url) {
    return start(Mode.JAR, Map.of("DB_URL", url));
  }

  public static McpClient start(Mode mode, Map<String, String> settings) {
    return (mode == Mode.JAR ? spawn(Jar.process(settings)) : inProcess(settings)).initialize();
  }

  /** Before any handshake. */
  public static McpClient spawn(ProcessBuilder builder) {
    try {
      Path stderr = Files.createTempFile("server", ".err");
      stderr.toFile().deleteOnExit();
      Process process = builder.redirectError(stderr.toFile()).start();
      return new McpClient(process.getOutputStream(), process.getInputStream(), process, stderr);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static McpClient inProcess(Map<String, String> settings) {
    try {
      Pipe in = Pipe.open();
      Pipe out = Pipe.open();
      Threads.run(
          () -> {
            try (Application application =
                    ApplicationFactory.create(settings, Optional.empty(), Optional.empty());
                OutputStream stdout = Channels.newOutputStream(out.sink())) {
              new McpDbServer(application.toolbox(), application.version(), "", server -> {})
                  .serve(Channels.newInputStream(in.source()), stdout);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return new McpClient(
          Channels.newOutputStream(in.sink()), Channels.newInputStream(out.source()), null, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public McpClient initialize() {
    assertThat(
            request(
                "initialize",
                Json.object(
                    "protocolVersion",
                    "2025-11-25",
                    "capabilities",
                    Map.of(),
                    "clientInfo",
                    Json.object("name", "test", "version", "1"))))
        .containsKey("result");
    write(Json.write(Json.object("jsonrpc", "2.0", "method", "notifications/initialized")));
    return this;
  }

  public Answer call(String tool, Object... namesAndValues) {
    return call(Request.of(tool, namesAndValues));
  }

  public Answer call(Request request) {
    return answer(send(request));
  }

  public Answer query(String sql) {
    return call(Request.query(sql));
  }

  /** Sends without waiting, and returns the id. */
  public long send(Request request) {
    return send(
        "tools/call", Json.object("name", request.tool(), "arguments", request.arguments()));
  }

  public long send(String method, Object params) {
    long id = ids.incrementAndGet();
    write(Json.write(Json.object("jsonrpc", "2.0", "id", id, "method", method, "params", params)));
    return id;
  }

  public Map<String, Object> request(String method, Object params) {
    return response(send(method, params));
  }

  public Answer answer(long id) {
    return Answer.of(response(id));
  }

  public Map<String, Object> response(Object id) {
    Map<String, Object> response = slot(id).orTimeout(120, TimeUnit.SECONDS).join();
    responses.put(id.toString(), CompletableFuture.completedFuture(Map.of()));
    return response;
  }

  public boolean isAnswered(long id) {
    return slot(id).isDone();
  }

  public void cancel(long id) {
    write(
        Json.write(
            Json.object(
                "jsonrpc",
                "2.0",
                "method",
                "notifications/cancelled",
                "params",
                Map.of("requestId", id))));
  }

  /** The next notification, batch or response without an id. */
  public Object nextOther() throws InterruptedException {
    return others.poll(30, TimeUnit.SECONDS);
  }

  public synchronized void write(String line) {
    try {
      toServer.write((line + "\n").getBytes(UTF_8));
      toServer.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  public String stderr() throws IOException {
    return Files.readString(stderr);
  }

  public void endInput() {
    try {
      toServer.close();
    } catch (IOException e) {
      // The server has already gone.
    }
  }

  private CompletableFuture<Map<String, Object>> slot(Object id) {
    return responses.computeIfAbsent(id.toString(), key -> new CompletableFuture<>());
  }

  private void listen(InputStream fromServer) {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(fromServer, UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        take(line);
      }
    } catch (IOException e) {
      // The process was killed.
    }
    responses
        .values()
        .forEach(
            waiting ->
                waiting.completeExceptionally(
                    new AssertionError("the server ended without an answer")));
  }

  private void take(String line) {
    try {
      Object message = Json.parse(line);
      Object id = Json.at(message, "id");
      if (id == null) {
        others.add(message);
      } else if (!slot(id).complete(Json.map(message))) {
        faults.add("answered twice: " + id);
      }
    } catch (Json.MalformedException e) {
      faults.add("not protocol: " + line);
    }
  }

  @Override
  public void close() {
    endInput();
    if (process != null && !Threads.await(15_000, () -> !process.isAlive())) {
      process.destroyForcibly();
      faults.add("the server outlived its input");
    }
    assertThat(faults).isEmpty();
  }
}
