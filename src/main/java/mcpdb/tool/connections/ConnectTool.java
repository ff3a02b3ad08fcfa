package mcpdb.tool.connections;

import mcpdb.connection.ConnectionManager;
import mcpdb.domain.call.Call;
import mcpdb.tool.Arguments;
import mcpdb.tool.BaseTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;

/** {@code connect}. */
public final class ConnectTool extends BaseTool {
  private final ConnectionManager manager;

  public ConnectTool(ConnectionManager manager) {
    super(
        new ToolSpec(
            "connect",
            "Connect",
            "Add a connection by URL and make it active. Kept in memory only.",
            ToolSpec.Effect.CONNECTS,
            Parameter.required(
                "url", Parameter.Type.STRING, "As postgres://user@host/db or sqlite:///path"),
            Parameter.optional("password", Parameter.Type.STRING, ""),
            Parameter.optional("name", Parameter.Type.STRING, "")));
    this.manager = manager;
  }

  @Override
  protected Reply run(Arguments arguments, Call call) {
    return Reply.of(
        manager.connect(
            call, arguments.text("url"), arguments.raw("password"), arguments.text("name")));
  }
}
