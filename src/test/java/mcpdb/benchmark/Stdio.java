package mcpdb.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Request;

/**
 * A server under measurement. It is driven from the calling thread alone, so that the client adds
 * as little as it can.
 */
final class Stdio implements AutoCloseable {
  /**
   * One call: the time from its first byte out to its reply's last byte in, and the reply's text.
   */
  record Timed(double millis, String text, boolean failed) {}

  private final Process process;
  private final InputStream in;
  private final OutputStream out;
  private final double startMillis;
  private byte[] buffer = new byte[1 << 16];
  private long id;
  private double lastMillis;
  private long lastReply;

  Stdio(ProcessBuilder builder) {
    long start = System.nanoTime();
    try {
      process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
      in = process.getInputStream();
      out = process.getOutputStream();
      request(
          "initialize",
          Json.object(
              "protocolVersion",
              "2025-06-18",
              "capabilities",
              Map.of(),
              "clientInfo",
              Json.object("name", "benchmark", "version", "1")));
      out.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n".getBytes(UTF_8));
      request("tools/list", Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(builder.command().toString(), e);
    }
    startMillis = (System.nanoTime() - start) / 1e6;
  }

  /** From the spawn to the answer to {@code tools/list}. */
  double startMillis() {
    return startMillis;
  }

  /** Waits until this long after the last reply, as a model does while it thinks. */
  Stdio after(Duration pause) {
    Race.pause(pause.minusNanos(System.nanoTime() - lastReply));
    return this;
  }

  /** Fails on an error reply, which would be timed as if it were work. */
  Timed call(Request request) {
    Timed reply = attempt(request);
    assertThat(reply.failed()).as("%s: %s", request, reply.text()).isFalse();
    return reply;
  }

  Timed attempt(Request request) {
    try {
      Answer answer =
          Answer.of(
              request(
                  "tools/call",
                  Json.object("name", request.tool(), "arguments", request.arguments())));
      return new Timed(lastMillis, String.join("", answer.blocks()), answer.isError());
    } catch (IOException e) {
      throw new UncheckedIOException(request.toString(), e);
    }
  }

  private Map<String, Object> request(String method, Object params) throws IOException {
    byte[] line =
        (Json.write(Json.object("jsonrpc", "2.0", "id", ++id, "method", method, "params", params))
                + "\n")
            .getBytes(UTF_8);
    long start = System.nanoTime();
    out.write(line);
    out.flush();
    while (true) {
      int length = readLines();
      lastReply = System.nanoTime();
      lastMillis = (lastReply - start) / 1e6;
      for (String each : new String(buffer, 0, length, UTF_8).lines().toList()) {
        Map<String, Object> message = Json.map(Json.parse(each));
        if (Json.text(message.get("id")).equals(String.valueOf(id))) {
          return message;
        }
      }
    }
  }

  private int readLines() throws IOException {
    int length = 0;
    while (length == 0 || buffer[length - 1] != '\n') {
      if (length == buffer.length) {
        buffer = Arrays.copyOf(buffer, 2 * length);
      }
      int count = in.read(buffer, length, buffer.length - length);
      if (count < 0) {
        throw new IOException("the server ended");
      }
      length += count;
    }
    return length;
  }

  double cpuSeconds() {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
  }

  /** The most memory that was ever resident. */
  double peakMegabytes() {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024)
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
