package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.call.Threads;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;

/**
 * Carries JSON-RPC over a pair of streams, one message a line. The SDK's own transports end at a
 * bad line, and lose the answers that are in flight when the input ends.
 */
final class StdioTransport {
  private static final int MAX_CALLS = 256;
  private static final int GRACE_MILLIS = 5000;

  private final Function<PendingRequest, Object> server;
  private final Consumer<String> afterMessage;
  private final OutputStream out;
  private final BoundedExecutor calls = new BoundedExecutor(MAX_CALLS);
  private final Set<PendingRequest> pending = ConcurrentHashMap.newKeySet();

  /**
   * {@code server} gives a request's response as plain values. {@code afterMessage} is told each
   * method on the reading thread, once the message is answered or handed to a worker.
   */
  StdioTransport(
      Function<PendingRequest, Object> server, Consumer<String> afterMessage, OutputStream out) {
    this.afterMessage = afterMessage;
    this.server = server;
    this.out = new BufferedOutputStream(out, 1 << 16);
  }

  /** Returns after the end of input, once every request is answered. */
  void serve(InputStream in) {
    LineReader lines = new LineReader(in);
    try {
      for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
        receive(line);
      }
    } catch (IOException | RuntimeException | Error e) {
      System.err.println("mcp-db-server: cannot read further input: " + e.getClass().getName());
    }
    if (!Threads.await(GRACE_MILLIS, calls::isIdle)) {
      pending.forEach(PendingRequest::cancel);
      Threads.await(1500, calls::isIdle);
    }
  }

  private void receive(LineReader.Line line) {
    Object message;
    try {
      if (line.oversized) {
        throw JsonRpcMessages.refusal(
            ErrorCodes.INVALID_REQUEST,
            "The message is larger than the limit of " + (LineReader.MAX_BYTES >> 20) + " MB");
      }
      message = JsonRpcMessages.parse(line.bytes);
    } catch (McpError e) {
      if (line.oversized || !new String(line.bytes, UTF_8).isBlank()) {
        send(JsonRpcMessages.error(JsonRpcMessages.salvageId(line.bytes), e));
      }
      return;
    }
    if (message instanceof List<?> batch && !batch.isEmpty()) {
      List<Supplier<Optional<Object>>> answers =
          batch.stream().map(each -> accept(Json.map(each))).toList();
      calls.execute(
          () -> {
            List<Object> responses =
                answers.stream().flatMap(answer -> answer.get().stream()).toList();
            if (!responses.isEmpty()) {
              send(responses);
            }
          });
      return;
    }
    Supplier<Optional<Object>> answer = accept(Json.map(message));
    String method = Json.text(Json.at(message, "method"));
    // Only a tool call can block, and the rest are answered in the order of their arrival.
    Executor executor = McpSchema.METHOD_TOOLS_CALL.equals(method) ? calls : Runnable::run;
    executor.execute(() -> answer.get().ifPresent(this::send));
    afterMessage.accept(method);
  }

  /** Takes a message in, and returns the work that gives its response, if it is to have one. */
  private Supplier<Optional<Object>> accept(Map<String, Object> message) {
    Object id = message.get("id");
    Map<String, Object> params = Json.map(message.get("params"));
    if (message.get("method") instanceof String method) {
      if (id == null) {
        if (method.equals("notifications/cancelled")) {
          pending.stream()
              .filter(request -> request.id.equals(params.get("requestId")))
              .forEach(StdioTransport::withdraw);
        }
        return Optional::empty;
      }
      if (id instanceof String || id instanceof Integer || id instanceof Long) {
        PendingRequest request = new PendingRequest(id, method, params);
        pending.add(request);
        return () -> answer(request);
      }
    }
    if (message.containsKey("result") || message.containsKey("error")) {
      return Optional::empty;
    }
    return () ->
        Optional.of(
            JsonRpcMessages.error(
                id instanceof String || id instanceof Number ? id : null,
                JsonRpcMessages.refusal(
                    ErrorCodes.INVALID_REQUEST,
                    "A request needs a method, and a string or integer as its id")));
  }

  /** The protocol forbids answering a request that the client has cancelled. */
  private static void withdraw(PendingRequest request) {
    request.close();
    request.cancel();
  }

  private Optional<Object> answer(PendingRequest request) {
    Object progressToken = Json.at(request.params, "_meta", "progressToken");
    if (progressToken != null) {
      scheduleProgress(request, progressToken, 1);
    }
    Object response;
    try {
      response = server.apply(request);
    } catch (RuntimeException | Error e) {
      response = JsonRpcMessages.error(request.id, e);
    }
    pending.remove(request);
    return request.close() ? Optional.of(response) : Optional.empty();
  }

  private void scheduleProgress(PendingRequest request, Object token, int seconds) {
    var unused =
        Threads.after(
            1000,
            () ->
                request.ifOpen(
                    () -> {
                      Object progress =
                          Json.object(
                              "progressToken",
                              token,
                              "progress",
                              seconds,
                              "message",
                              "Running for "
                                  + seconds
                                  + " s"
                                  + Texts.part(": ", request.progress()));
                      send(
                          Json.object(
                              "jsonrpc",
                              "2.0",
                              "method",
                              McpSchema.METHOD_NOTIFICATION_PROGRESS,
                              "params",
                              progress));
                      scheduleProgress(request, token, seconds + 1);
                    }));
  }

  private synchronized void send(Object message) {
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      Json.write(json, message);
      json.writeRaw('\n');
    } catch (IOException e) {
      // The client has gone, and the end of its input will stop the server.
    }
  }
}
