package mcpdb.server;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncPromptSpecification;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The SDK's server for the revisions that open with {@code initialize}. Its stateless form serves,
 * since nothing is ever asked of the client, and holds no request back until the handshake ends.
 */
final class ClassicServer implements McpStatelessServerTransport {
  private @Nullable McpStatelessServerHandler handler;

  ClassicServer(Tools tools, String version, String instructions) {
    McpServer.async(this)
        .serverInfo(McpDbServer.NAME, version)
        .instructions(instructions)
        .capabilities(McpSchema.ServerCapabilities.builder().tools(null).prompts(null).build())
        .tools(tools.definitions().stream().map(tool -> register(tool, tools)).toList())
        .prompts(Prompts.definitions().stream().map(ClassicServer::register).toList())
        .jsonMapper(SdkJson.MAPPER)
        .jsonSchemaValidator(Tools.NO_VALIDATION)
        .build();
  }

  private static AsyncToolSpecification register(McpSchema.Tool tool, Tools tools) {
    return new AsyncToolSpecification(
        tool,
        (context, call) ->
            Mono.fromCallable(() -> tools.call(context, call.name(), call.arguments()))
                .onErrorMap(JsonRpcMessages::refusal));
  }

  private static AsyncPromptSpecification register(McpSchema.Prompt prompt) {
    return new AsyncPromptSpecification(
        prompt,
        (context, get) -> Mono.fromCallable(() -> Prompts.get(get.name(), get.arguments())));
  }

  Object answer(McpTransportContext context, Object id, String method, Map<String, Object> params) {
    McpSchema.JSONRPCRequest request = new McpSchema.JSONRPCRequest(method, id, params);
    try {
      return SdkJson.plain(
          requireNonNull(requireNonNull(handler).handleRequest(context, request).block()));
    } catch (IllegalArgumentException e) {
      throw JsonRpcMessages.invalidParams("The params do not fit " + method);
    }
  }

  @Override
  public void setMcpHandler(McpStatelessServerHandler handler) {
    this.handler = handler;
  }

  @Override
  public List<String> protocolVersions() {
    return List.of(
        ProtocolVersions.MCP_2024_11_05,
        ProtocolVersions.MCP_2025_03_26,
        ProtocolVersions.MCP_2025_06_18,
        ProtocolVersions.MCP_2025_11_25);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }
}
