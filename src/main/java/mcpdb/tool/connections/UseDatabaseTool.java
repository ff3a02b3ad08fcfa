package mcpdb.tool.connections;

import mcpdb.connection.ConnectionManager;
import mcpdb.domain.call.Call;
import mcpdb.tool.Arguments;
import mcpdb.tool.BaseTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;

/** {@code use_database}. */
public final class UseDatabaseTool extends BaseTool {
  private final ConnectionManager manager;

  public UseDatabaseTool(ConnectionManager manager) {
    super(
        new ToolSpec(
            "use_database",
            "Switch database",
            "Make another database on the active server active. For a single call, pass database to that tool instead.",
            ToolSpec.Effect.SWITCHES,
            Parameter.required("database", Parameter.Type.STRING, "")));
    this.manager = manager;
  }

  @Override
  protected Reply run(Arguments arguments, Call call) {
    return Reply.of(manager.use(call, "", arguments.text("database")));
  }
}
