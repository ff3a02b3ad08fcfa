package mcpdb.server;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.util.Map;
import mcpdb.json.Json;
import mcpdb.json.JsonTrees;

/**
 * The SDK's Jackson mapper, loaded on first use. Loading it would double the time to the tool list,
 * so the one request and two results on the way there are copied field by field.
 */
final class SdkJson implements McpJsonMapper {
  static final SdkJson MAPPER = new SdkJson();

  private static final class Jackson {
    static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JsonTrees.MAPPER);
  }

  private SdkJson() {}

  /** A response of either server as maps and lists. */
  static Object plain(Object message) {
    if (message instanceof McpSchema.JSONRPCResponse response) {
      Object result =
          response.result() instanceof McpSchema.InitializeResult handshake
              ? fields(handshake)
              : response.result() instanceof McpSchema.ListToolsResult list
                  ? Map.of("tools", list.tools().stream().map(SdkJson::fields).toList())
                  : null;
      if (result != null) {
        return Json.object("jsonrpc", response.jsonrpc(), "id", response.id(), "result", result);
      }
    }
    return MAPPER.convertValue(message, Object.class);
  }

  private static Object fields(McpSchema.InitializeResult handshake) {
    McpSchema.Implementation server = handshake.serverInfo();
    return Json.object(
        "protocolVersion",
        handshake.protocolVersion(),
        "capabilities",
        Json.object("tools", Map.of(), "prompts", Map.of()),
        "serverInfo",
        Json.object("name", server.name(), "version", server.version()),
        "instructions",
        handshake.instructions());
  }

  private static Object fields(McpSchema.Tool tool) {
    McpSchema.ToolAnnotations hints = tool.annotations();
    return Json.object(
        "name",
        tool.name(),
        "title",
        tool.title(),
        "description",
        tool.description(),
        "inputSchema",
        tool.inputSchema(),
        "annotations",
        Json.object(
            "readOnlyHint",
            hints.readOnlyHint(),
            "destructiveHint",
            hints.destructiveHint(),
            "idempotentHint",
            hints.idempotentHint(),
            "openWorldHint",
            hints.openWorldHint()));
  }

  @Override
  public <T> T convertValue(Object value, Class<T> type) {
    if (type != McpSchema.InitializeRequest.class) {
      return Jackson.MAPPER.convertValue(value, type);
    }
    // A stateless server reads only the version.
    return type.cast(
        new McpSchema.InitializeRequest(
            Json.text(Json.at(value, "protocolVersion")),
            McpSchema.ClientCapabilities.builder().build(),
            McpSchema.Implementation.builder("client", "0").build(),
            null));
  }

  @Override
  public <T> T convertValue(Object value, TypeRef<T> type) {
    return Jackson.MAPPER.convertValue(value, type);
  }

  @Override
  public <T> T readValue(String json, Class<T> type) throws IOException {
    return Jackson.MAPPER.readValue(json, type);
  }

  @Override
  public <T> T readValue(String json, TypeRef<T> type) throws IOException {
    return Jackson.MAPPER.readValue(json, type);
  }

  @Override
  public <T> T readValue(byte[] json, Class<T> type) throws IOException {
    return Jackson.MAPPER.readValue(json, type);
  }

  @Override
  public <T> T readValue(byte[] json, TypeRef<T> type) throws IOException {
    return Jackson.MAPPER.readValue(json, type);
  }

  @Override
  public String writeValueAsString(Object value) throws IOException {
    return Jackson.MAPPER.writeValueAsString(value);
  }

  @Override
  public byte[] writeValueAsBytes(Object value) throws IOException {
    return Jackson.MAPPER.writeValueAsBytes(value);
  }
}
