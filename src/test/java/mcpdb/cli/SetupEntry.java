package mcpdb.cli;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;

/** The entry that {@code setup} prints for a client. */
public record SetupEntry(List<String> command, Map<String, String> variables) {
  public static SetupEntry of(Run setup) {
    Object entry = Json.at(Json.parse(setup.out()), "mcpServers", "db");
    Map<String, String> variables = new HashMap<>();
    Json.map(Json.at(entry, "env")).forEach((name, value) -> variables.put(name, Json.text(value)));
    return new SetupEntry(
        Stream.concat(
                Stream.of(Json.at(entry, "command")), Json.list(Json.at(entry, "args")).stream())
            .map(Json::text)
            .toList(),
        variables);
  }

  /** Starts the server as a client would, in this working folder. */
  public McpClient start(Path folder) {
    return McpClient.spawn(Jar.with(variables, command).directory(folder.toFile())).initialize();
  }
}
