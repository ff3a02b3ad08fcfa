package mcpdb.server;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.json.Json;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;
import mcpdb.tool.Toolbox;

/** The toolbox in the SDK's terms. */
record Tools(Toolbox toolbox) {
  /** The key of the {@link Caller} in a request's transport context. */
  static final String CALLER = "caller";

  /** The tools check their own arguments, and accept what a schema would not, such as "5" for 5. */
  static final JsonSchemaValidator NO_VALIDATION =
      (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid(null);

  record Caller(String client, PendingRequest request) {}

  List<McpSchema.Tool> definitions() {
    return toolbox.specs().stream().map(Tools::definition).toList();
  }

  McpSchema.CallToolResult call(
      McpTransportContext context, String name, Map<String, Object> arguments) {
    Caller caller = (Caller) context.get(CALLER);
    Toolbox.Invocation invocation = toolbox.prepare(caller.client(), name, arguments);
    caller.request().onCancel(invocation::cancel);
    caller.request().reportProgress(invocation::progress);
    Reply reply = invocation.run();
    return McpSchema.CallToolResult.builder()
        .textContent(reply.blocks())
        .isError(reply.error().isPresent())
        .build();
  }

  private static McpSchema.Tool definition(ToolSpec spec) {
    boolean readOnly = spec.effect() == ToolSpec.Effect.NONE;
    McpSchema.ToolAnnotations.Builder hints =
        McpSchema.ToolAnnotations.builder()
            .readOnlyHint(readOnly)
            .openWorldHint(spec.effect() == ToolSpec.Effect.CONNECTS);
    if (!readOnly) {
      hints.destructiveHint(false);
    }
    if (!readOnly && spec.effect() != ToolSpec.Effect.SAVES) {
      hints.idempotentHint(true);
    }
    return McpSchema.Tool.builder(spec.name(), schema(spec))
        .title(spec.title())
        .description(spec.description())
        .annotations(hints.build())
        .build();
  }

  private static Map<String, Object> schema(ToolSpec spec) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (Parameter parameter : spec.parameters()) {
      String type = parameter.type().name().toLowerCase(Locale.ROOT);
      boolean array =
          parameter.type() == Parameter.Type.STRINGS || parameter.type() == Parameter.Type.OBJECTS;
      properties.put(
          parameter.name(),
          Json.object(
              "type",
              array ? "array" : type,
              "items",
              array ? Map.of("type", type.substring(0, type.length() - 1)) : null,
              "description",
              parameter.description().isEmpty() ? null : parameter.description()));
      if (parameter.required()) {
        required.add(parameter.name());
      }
    }
    return Json.object(
        "type",
        "object",
        "properties",
        properties,
        "required",
        required.isEmpty() ? null : required);
  }
}
