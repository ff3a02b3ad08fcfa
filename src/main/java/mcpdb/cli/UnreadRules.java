package mcpdb.cli;

import java.nio.file.Path;
import java.util.Optional;
import mcpdb.config.EnvFile;
import mcpdb.config.Settings;
import mcpdb.domain.text.UserPaths;

/** Notices rules in the working folder's {@code .env} when the settings come from elsewhere. */
final class UnreadRules {
  private UnreadRules() {}

  static Optional<String> warning(Settings settings) {
    Path file = UserPaths.resolve(".env");
    return settings.envFile().isEmpty() && EnvFile.holdsRules(file)
        ? Optional.of(
            "WARNING: the rules in "
                + file
                + " are not in force, because the environment names a connection. Add --env-file .env.")
        : Optional.empty();
  }
}
