package mcpdb.server;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The revisions from 2024-11-05 to 2025-11-25, which open with {@code initialize}. The handshake,
 * the tool list and tool calls are answered from plain values, which keeps the SDK's reactive
 * machinery off the start-up path; the SDK's session serves every other method, and loads on first
 * use.
 */
final class ClassicGeneration implements Generation {
  private static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2025_11_25,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2024_11_05);

  private final Offering offering;

  ClassicGeneration(Offering offering) {
    this.offering = offering;
  }

  @Override
  public Object answer(Object id, String method, Map<String, Object> params) {
    return switch (method) {
      case McpSchema.METHOD_INITIALIZE ->
          JsonRpcMessages.result(id, handshake(Json.text(params.get("protocolVersion"))));
      case McpSchema.METHOD_TOOLS_LIST -> JsonRpcMessages.result(id, offering.tools());
      default -> new Exchange().answer(id, method, params);
    };
  }

  @Override
  public Object answerCall(
      Object id, Map<String, Object> params, Supplier<Map<String, Object>> run) {
    return JsonRpcMessages.result(id, run.get());
  }

  private Object handshake(String asked) {
    return Json.object(
        "protocolVersion",
        VERSIONS.contains(asked) ? asked : VERSIONS.get(0),
        "capabilities",
        Json.object("tools", Map.of(), "prompts", Map.of()),
        "serverInfo",
        Json.object("name", Offering.NAME, "version", offering.version()),
        "instructions",
        Offering.INSTRUCTIONS);
  }

  /** One request's way through an SDK session. */
  private static final class Exchange implements McpServerTransport {
    private McpSchema.@Nullable JSONRPCResponse response;

    Object answer(Object id, String method, Map<String, Object> params) {
      // The SDK would report a bad argument as an internal error.
      Object prompt = method.equals(McpSchema.METHOD_PROMPT_GET) ? Prompts.get(params) : Map.of();
      Map<String, McpRequestHandler<?>> handlers =
          Map.of(
              McpSchema.METHOD_PING, (exchange, request) -> Mono.just(Map.of()),
              McpSchema.METHOD_PROMPT_LIST, (exchange, request) -> Mono.just(Prompts.list()),
              McpSchema.METHOD_PROMPT_GET, (exchange, request) -> Mono.just(prompt));
      McpServerSession session =
          new McpServerSession(
              "stdio",
              Duration.ofSeconds(10),
              this,
              request -> Mono.empty(),
              handlers,
              Map.of(McpSchema.METHOD_NOTIFICATION_INITIALIZED, (exchange, note) -> Mono.empty()));
      // A session holds every request back until it has been told this.
      session
          .handle(
              new McpSchema.JSONRPCNotification(
                  McpSchema.JSONRPC_VERSION, McpSchema.METHOD_NOTIFICATION_INITIALIZED, null))
          .then(session.handle(new McpSchema.JSONRPCRequest(method, id, params)))
          .block();
      McpSchema.JSONRPCResponse answer = requireNonNull(response);
      return answer.error() == null
          ? JsonRpcMessages.result(id, answer.result())
          : JsonRpcMessages.error(id, answer.error().code(), answer.error().message(), null);
    }

    @Override
    public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
      response = (McpSchema.JSONRPCResponse) message;
      return Mono.empty();
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return SdkValues.MAPPER.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
