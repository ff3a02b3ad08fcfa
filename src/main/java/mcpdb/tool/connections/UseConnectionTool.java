package mcpdb.tool.connections;

import mcpdb.connection.ConnectionManager;
import mcpdb.domain.call.Call;
import mcpdb.tool.Arguments;
import mcpdb.tool.BaseTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;

/** {@code use_connection}. */
public final class UseConnectionTool extends BaseTool {
  private final ConnectionManager manager;

  public UseConnectionTool(ConnectionManager manager) {
    super(
        new ToolSpec(
            "use_connection",
            "Switch connection",
            "Make a connection active. For a single call, pass connection to that tool instead.",
            ToolSpec.Effect.SWITCHES,
            Parameter.required("connection", Parameter.Type.STRING, ""),
            Parameter.optional("database", Parameter.Type.STRING, "")));
    this.manager = manager;
  }

  @Override
  protected Reply run(Arguments arguments, Call call) {
    return Reply.of(manager.use(call, arguments.text("connection"), arguments.text("database")));
  }
}
