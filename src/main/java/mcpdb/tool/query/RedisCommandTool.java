package mcpdb.tool.query;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.KeyValueDriver;
import mcpdb.format.Results;
import mcpdb.json.Json;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code redis_command}. */
public final class RedisCommandTool extends DatabaseScopedTool {
  /** A whole command line may stand in {@code command}, quoted as for redis-cli. */
  private static final Pattern WORD =
      Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")|'([^']*+)'|\\S++");

  public RedisCommandTool(DriverProvider drivers) {
    super(
        drivers,
        "redis_command",
        "Run a Redis command",
        "Run one read command on Redis or Valkey. Use SCAN, not KEYS.",
        Parameter.required("command", Parameter.Type.STRING, "As GET or HGETALL"),
        Parameter.optional("args", Parameter.Type.STRINGS, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    KeyValueDriver driver = need(db, KeyValueDriver.class);
    List<String> words =
        new ArrayList<>(
            WORD.matcher(arguments.text("command"))
                .results()
                .map(RedisCommandTool::unquote)
                .toList());
    words.addAll(arguments.strings("args"));
    Results results =
        results(db, db.limits().maxRows(), "ask for a smaller range, or page with a SCAN command");
    driver.command(db.lease(), words, sinks(results, db).get());
    return reply(results, db);
  }

  private static String unquote(MatchResult word) {
    if (word.group(1) == null) {
      return requireNonNullElse(word.group(2), word.group());
    }
    try {
      return Json.text(Json.parse(word.group(1)));
    } catch (Json.MalformedException e) {
      throw ToolException.invalid(
          "a quoted word in command has an unknown escape. Pass it, unquoted, in args.");
    }
  }
}
