package mcpdb.config;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import mcpdb.ApplicationFactory;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.domain.target.Secrets;
import mcpdb.engine.sqlite.SqliteEngine;

/** Settings as a server would load them. */
final class Loaded {
  private Loaded() {}

  static Settings in(Path workingFolder, Map<String, String> environment, Optional<Path> named) {
    return new EnvironmentConfigLoader(
            new ConnectionUrlParser(ApplicationFactory.engines(), new Secrets()),
            SqliteEngine.SAMPLE)
        .load(environment, named, Optional.of(workingFolder.resolve(".env")));
  }
}
