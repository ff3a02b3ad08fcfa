package mcpdb.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.UserPaths;

/**
 * A {@code .env} that nobody named. It may have come with a cloned repository, so it gets no more
 * than a URL and a password can do.
 *
 * @param names the settings that came from it, and not from the environment
 */
record FoundFile(Path path, Set<String> names) {
  String reason() {
    return path
        + " was only found in the working folder, so it may be someone else's. If you trust it, start the server with --env-file .env.";
  }

  ToolException refusal(String what) {
    return ToolException.invalid(what + ": " + reason());
  }

  /** A link that leads nowhere yet could lead anywhere once it is written to. */
  Path confine(String setting, Path named) {
    Path real = UserPaths.real(named);
    if (!real.startsWith(UserPaths.real(path.toAbsolutePath().resolveSibling("")))
        || Stream.iterate(real, Objects::nonNull, Path::getParent)
            .anyMatch(Files::isSymbolicLink)) {
      throw refusal(setting + " names a path outside the working folder");
    }
    return named;
  }
}
