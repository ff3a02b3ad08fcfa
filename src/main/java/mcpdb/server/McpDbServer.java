package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.modern.McpSchema;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.json.Json;
import mcpdb.tool.Toolbox;
import org.jspecify.annotations.Nullable;

/** Serves the tools over MCP on a pair of streams, to clients of either protocol generation. */
public final class McpDbServer {
  private static final int GRACE_MILLIS = 5000;

  /** What a message leads to: a response, or null for none. Only a tool call can block. */
  private record Answer(boolean blocks, Supplier<@Nullable Object> response) {
    static Answer now(@Nullable Object response) {
      return new Answer(false, () -> response);
    }
  }

  private final Toolbox toolbox;
  private final Offering offering;
  private final Generation classic;
  private final MessageWriter out;
  private final Map<Object, CallInFlight> calls = new ConcurrentHashMap<>();

  // Only the thread that is reading touches these.
  private @Nullable Generation modern;
  private @Nullable Runnable afterHandshake;
  private String client = "";

  /** {@code afterHandshake} runs once, in the background, when the client has had the tool list. */
  public McpDbServer(Toolbox toolbox, String version, OutputStream out, Runnable afterHandshake) {
    this.toolbox = toolbox;
    this.offering = new Offering(toolbox, version);
    this.classic = new ClassicGeneration(offering);
    this.out = new MessageWriter(out);
    this.afterHandshake = afterHandshake;
  }

  /**
   * Returns after the end of input, once the calls in flight are answered or, after five seconds,
   * cancelled.
   */
  public void serve(InputStream in) {
    StdioTransport transport = new StdioTransport(in, this::receive);
    transport.run();
    if (!Threads.await(GRACE_MILLIS, transport::isIdle)) {
      calls.values().forEach(CallInFlight::cancel);
      Threads.await(1500, transport::isIdle);
    }
  }

  /** Takes a request through the whole server on this thread, as if it had been read. */
  public void handle(String line) {
    Runnable rest = receive(new LineReader.Line(line.getBytes(UTF_8), false));
    if (rest != null) {
      rest.run();
    }
  }

  private @Nullable Runnable receive(LineReader.Line line) {
    if (line.oversized) {
      return reject(
          line,
          JsonRpcMessages.INVALID_REQUEST,
          "The message is larger than the limit of " + (LineReader.MAX_BYTES >> 20) + " MB");
    }
    Object message;
    try {
      message = Json.parse(line.bytes, 0, line.bytes.length);
    } catch (Json.MalformedException e) {
      return new String(line.bytes, UTF_8).isBlank()
          ? null
          : reject(line, JsonRpcMessages.PARSE_ERROR, "The message is " + e.getMessage());
    } catch (OutOfMemoryError e) {
      return reject(line, JsonRpcMessages.INVALID_REQUEST, "The message does not fit in memory");
    }
    Answer answer =
        message instanceof List<?> batch && !batch.isEmpty()
            ? acceptBatch(batch)
            : accept(Json.map(message));
    if (answer.blocks()) {
      return () -> send(answer);
    }
    send(answer);
    if (afterHandshake != null && McpSchema.METHOD_TOOLS_LIST.equals(Json.at(message, "method"))) {
      Threads.run(afterHandshake);
      afterHandshake = null;
    }
    return null;
  }

  private @Nullable Runnable reject(LineReader.Line line, int code, String message) {
    out.send(JsonRpcMessages.error(JsonRpcMessages.salvageId(line.bytes), code, message, null));
    return null;
  }

  private void send(Answer answer) {
    Object response = answer.response().get();
    if (response != null) {
      out.send(response);
    }
  }

  private Answer acceptBatch(List<?> batch) {
    List<Answer> answers = batch.stream().map(message -> accept(Json.map(message))).toList();
    return new Answer(
        true,
        () -> {
          List<Object> responses =
              answers.stream()
                  .map(answer -> answer.response().get())
                  .filter(Objects::nonNull)
                  .toList();
          return responses.isEmpty() ? null : responses;
        });
  }

  private Answer accept(Map<String, Object> message) {
    Object id = message.get("id");
    Map<String, Object> params = Json.map(message.get("params"));
    if (!(message.get("method") instanceof String method)
        || !(id == null || id instanceof String || id instanceof Integer || id instanceof Long)) {
      boolean isResponse = message.containsKey("result") || message.containsKey("error");
      return Answer.now(
          isResponse
              ? null
              : JsonRpcMessages.error(
                  id,
                  JsonRpcMessages.INVALID_REQUEST,
                  "A request needs a method, and a string or integer as its id",
                  null));
    }
    if (id == null) {
      if (method.equals(McpSchema.METHOD_NOTIFICATION_CANCELLED)) {
        Optional.ofNullable(params.get("requestId"))
            .map(calls::get)
            .ifPresent(CallInFlight::withdraw);
      }
      return Answer.now(null);
    }
    Object clientName =
        Json.at(
            params.containsKey("clientInfo")
                ? params.get("clientInfo")
                : Json.at(params, "_meta", McpSchema.MetaKeys.CLIENT_INFO),
            "name");
    client = clientName == null ? client : Json.text(clientName);
    try {
      Generation generation = generationOf(method, params);
      return method.equals(McpSchema.METHOD_TOOLS_CALL)
          ? acceptCall(generation, id, params)
          : Answer.now(generation.answer(id, method, params));
    } catch (RuntimeException | Error e) {
      return Answer.now(failure(id, e));
    }
  }

  private Generation generationOf(String method, Map<String, Object> params) {
    if (Json.at(params, "_meta", McpSchema.MetaKeys.PROTOCOL_VERSION) == null
        && !method.equals(McpSchema.METHOD_SERVER_DISCOVER)) {
      return classic;
    }
    if (modern == null) {
      modern = new ModernGeneration(offering);
    }
    return modern;
  }

  private Answer acceptCall(Generation generation, Object id, Map<String, Object> params) {
    Toolbox.Invocation invocation =
        toolbox.prepare(client, Json.text(params.get("name")), arguments(params.get("arguments")));
    CallInFlight call =
        new CallInFlight(
            invocation, Json.at(params, "_meta", McpSchema.MetaKeys.PROGRESS_TOKEN), out);
    calls.put(id, call);
    return new Answer(
        true,
        () -> {
          try {
            Object response = generation.answerCall(id, params, call::run);
            return call.isWithdrawn() ? null : response;
          } catch (RuntimeException | Error e) {
            return failure(id, e);
          } finally {
            calls.remove(id, call);
          }
        });
  }

  private static Map<String, Object> arguments(@Nullable Object sent) {
    Object arguments =
        sent instanceof String text ? (text.isBlank() ? null : Json.parse(text)) : sent;
    if (arguments != null && !(arguments instanceof Map<?, ?>)) {
      throw new JsonRpcMessages.InvalidParams("arguments must be an object");
    }
    return Json.map(arguments);
  }

  private static Object failure(Object id, Throwable cause) {
    boolean callersFault =
        cause instanceof JsonRpcMessages.InvalidParams
            || cause instanceof ToolException
            || cause instanceof Json.MalformedException;
    return callersFault
        ? JsonRpcMessages.error(
            id, JsonRpcMessages.INVALID_PARAMS, String.valueOf(cause.getMessage()), null)
        : JsonRpcMessages.error(
            id,
            JsonRpcMessages.INTERNAL_ERROR,
            "Internal error: " + cause.getClass().getName(),
            null);
  }
}
