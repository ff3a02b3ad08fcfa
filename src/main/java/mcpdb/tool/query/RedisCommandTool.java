package mcpdb.tool.query;

import java.util.ArrayList;
import java.util.List;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.Lease;
import mcpdb.domain.ToolException;
import mcpdb.driver.KeyValueDriver;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;

/** {@code redis_command}. */
public final class RedisCommandTool extends DatabaseScopedTool {
  public RedisCommandTool(DriverProvider drivers) {
    super(
        drivers,
        new ToolSpec(
            "redis_command",
            "Run a Redis command",
            "Run one read command on Redis or Valkey. Use SCAN, not KEYS.",
            Parameter.required("command", Parameter.Type.STRING, "As GET or HGETALL"),
            Parameter.optional("args", Parameter.Type.STRINGS, "")));
  }

  @Override
  protected Reply run(Arguments arguments, Lease lease) {
    KeyValueDriver driver = need(lease, KeyValueDriver.class);
    List<String> words = new ArrayList<>(List.of(arguments.text("command").split("\\s+", -1)));
    if (words.stream().anyMatch(word -> word.startsWith("\"") || word.startsWith("'"))) {
      throw ToolException.invalid(
          "command takes no quoted words. Pass each argument, unquoted, in args.");
    }
    words.addAll(arguments.strings("args"));
    Results results =
        results(
            lease,
            lease.limits().maxRows(),
            "ask for a smaller range, or page with a SCAN command");
    driver.command(lease.call(), words, results.next());
    return reply(results, lease);
  }
}
