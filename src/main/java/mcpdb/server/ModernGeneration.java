package mcpdb.server;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import mcpdb.json.Json;
import reactor.core.publisher.Mono;

/**
 * Revision 2026-07-28, which has no handshake: each request names its version in {@code _meta}. The
 * SDK's server checks and routes it.
 */
final class ModernGeneration implements Generation {
  private static final String RUN = "run";

  /** A result whose members are plain values already. */
  record PlainResult(Map<String, Object> members) implements McpSchema.Result {
    @Override
    public String resultType() {
      return "complete";
    }

    @Override
    public Map<String, Object> meta() {
      return Map.of();
    }
  }

  private final McpServer server;

  ModernGeneration(Offering offering) {
    server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder(Offering.NAME, offering.version()).build())
            .instructions(Offering.INSTRUCTIONS)
            .jsonMapper(SdkValues.MAPPER)
            .feature(new Features(offering))
            .build();
  }

  @Override
  public Object answer(Object id, String method, Map<String, Object> params) {
    return handle(McpTransportContext.EMPTY, id, method, params);
  }

  @Override
  public Object answerCall(
      Object id, Map<String, Object> params, Supplier<Map<String, Object>> run) {
    return handle(
        McpTransportContext.create(Map.of(RUN, run)), id, McpSchema.METHOD_TOOLS_CALL, params);
  }

  private Object handle(
      McpTransportContext context, Object id, String method, Map<String, Object> params) {
    McpTransportResponse outcome =
        requireNonNull(
            server.handleBlocking(context, new JsonRpc.JSONRPCRequest(method, id, params)).block());
    if (outcome instanceof McpTransportResponse.Error failure) {
      JsonRpc.JSONRPCResponse.JSONRPCError error = failure.response().error();
      return JsonRpcMessages.error(
          id, error.code(), error.message(), SdkValues.plain(error.data()));
    }
    return JsonRpcMessages.result(
        id,
        requireNonNull(
            SdkValues.plain(((McpTransportResponse.Result) outcome).response().result())));
  }

  private record Features(Offering offering) implements McpFeature {
    @Override
    public Set<String> methods() {
      return Set.of(
          McpSchema.METHOD_TOOLS_LIST,
          McpSchema.METHOD_TOOLS_CALL,
          McpSchema.METHOD_PROMPTS_LIST,
          McpSchema.METHOD_PROMPTS_GET);
    }

    @Override
    public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
      capabilities.tools(false).prompts(false);
    }

    @Override
    public Mono<McpAsyncResponse<PlainResult>> handle(McpRequestContext context, Object params) {
      try {
        Map<String, Object> members =
            switch (context.method()) {
              case McpSchema.METHOD_TOOLS_CALL ->
                  Json.map(((Supplier<?>) context.transportContext().get(RUN)).get());
              case McpSchema.METHOD_TOOLS_LIST -> cacheable(offering.tools());
              case McpSchema.METHOD_PROMPTS_LIST -> cacheable(Prompts.list());
              default -> Prompts.get(params);
            };
        members.put("resultType", "complete");
        return Mono.just(McpAsyncResponse.result(new PlainResult(members)));
      } catch (JsonRpcMessages.InvalidParams e) {
        return Mono.error(McpException.invalidParams(e.getMessage()));
      }
    }

    /** The lists never change while the process lives, and hold nothing of the user's. */
    private static Map<String, Object> cacheable(Map<String, Object> list) {
      list.putAll(Json.object("ttlMs", 3_600_000, "cacheScope", "public"));
      return list;
    }
  }
}
