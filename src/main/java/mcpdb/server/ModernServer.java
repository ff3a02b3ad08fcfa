package mcpdb.server;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncPrompt;
import io.modelcontextprotocol.modern.server.feature.McpSyncPromptRepository;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.PromptsFeature;
import io.modelcontextprotocol.modern.server.feature.PromptsPage;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.spec.McpError;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SDK's server for revision 2026-07-28, where each request names its version in {@code _meta}.
 * It has records of its own for the same JSON, so the classic ones are converted.
 */
final class ModernServer {
  /** The lists never change while the process lives, and hold nothing of the user's. */
  private static final long CACHE_MILLIS = 3_600_000;

  private final McpServer server;

  ModernServer(Tools tools, String version, String instructions) {
    server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder(McpDbServer.NAME, version).build())
            .instructions(instructions)
            .jsonMapper(SdkJson.MAPPER)
            .feature(
                ToolsFeature.ofSync(
                    new ToolRepository(tools, convert(tools.definitions(), McpSchema.Tool.class)),
                    SdkJson.MAPPER,
                    Tools.NO_VALIDATION,
                    CACHE_MILLIS,
                    McpSchema.CacheScope.PUBLIC))
            .feature(
                PromptsFeature.ofSync(
                    new PromptRepository(convert(Prompts.definitions(), McpSchema.Prompt.class)),
                    SdkJson.MAPPER,
                    CACHE_MILLIS,
                    McpSchema.CacheScope.PUBLIC))
            .build();
  }

  Object answer(McpTransportContext context, Object id, String method, Map<String, Object> params) {
    McpTransportResponse outcome =
        requireNonNull(
            server.handleBlocking(context, new JsonRpc.JSONRPCRequest(method, id, params)).block());
    return SdkJson.plain(
        outcome instanceof McpTransportResponse.Error failure
            ? failure.response()
            : ((McpTransportResponse.Result) outcome).response());
  }

  private static <T> List<T> convert(List<?> classic, Class<T> type) {
    return classic.stream().map(each -> SdkJson.MAPPER.convertValue(each, type)).toList();
  }

  private record ToolRepository(Tools tools, List<McpSchema.Tool> all)
      implements McpSyncToolRepository {
    @Override
    public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
      return ToolsPage.of(all);
    }

    @Override
    public @Nullable McpSyncTool find(McpRequestContext context, String name) {
      return all.stream()
          .filter(tool -> tool.name().equals(name))
          .findAny()
          .map(tool -> McpSyncTool.of(tool, this::call))
          .orElse(null);
    }

    private McpSyncResponse<McpSchema.CallToolOutcome> call(
        McpRequestContext context, McpSchema.CallToolRequest request) {
      Object result = tools.call(context.transportContext(), request.name(), request.arguments());
      return McpSyncResponse.result(
          SdkJson.MAPPER.convertValue(result, McpSchema.CallToolResult.class));
    }
  }

  private record PromptRepository(List<McpSchema.Prompt> all) implements McpSyncPromptRepository {
    @Override
    public PromptsPage list(McpRequestContext context, @Nullable String cursor) {
      return PromptsPage.of(all);
    }

    @Override
    public @Nullable McpSyncPrompt find(McpRequestContext context, String name) {
      return all.stream()
          .filter(prompt -> prompt.name().equals(name))
          .findAny()
          .map(prompt -> McpSyncPrompt.of(prompt, this::get))
          .orElse(null);
    }

    private McpSyncResponse<McpSchema.GetPromptOutcome> get(
        McpRequestContext context, McpSchema.GetPromptRequest request) {
      try {
        Object result = Prompts.get(request.name(), request.arguments());
        return McpSyncResponse.result(
            SdkJson.MAPPER.convertValue(result, McpSchema.GetPromptResult.class));
      } catch (McpError e) {
        throw McpException.invalidParams(e.getMessage());
      }
    }
  }
}
