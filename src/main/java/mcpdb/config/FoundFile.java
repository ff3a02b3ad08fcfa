package mcpdb.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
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
  private static final Pattern PASSWORD =
      Pattern.compile("DB_PASSWORD(?!_COMMAND(_|$))(_.*)?|MYSQL_PASS(WORD)?");

  /** These are left out and not refused, since the file's connections work without them. */
  private static final List<String> WIDENING = List.of("DB_CONNECT_ALLOW", "DB_ALLOW_FUNCTIONS");

  String reason() {
    return path
        + " was only found in the working folder, so it may be someone else's. If you trust it, start the server with --env-file .env.";
  }

  /**
   * The settings of a file that was found, and of an environment that names no connection, less
   * what each may not lend the other. {@code unused} is told of those.
   */
  static Variables merge(
      Path path, Map<String, String> written, Variables environment, Map<String, String> unused) {
    String reason = new FoundFile(path, Set.of()).reason();
    Map<String, String> lent = new TreeMap<>(environment.all());
    List<String> passwords =
        lent.keySet().stream()
            .filter(environment::has)
            .filter(PASSWORD.asMatchPredicate())
            .toList();
    if (!passwords.isEmpty() && ProfileReader.namesConnection(new Variables(written))) {
      passwords.forEach(lent::remove);
      unused.put(
          "DB_PASSWORD",
          "The environment's "
              + String.join(", ", passwords)
              + " is not sent to the connections of a file that nobody named: "
              + reason);
    }
    Map<String, String> kept = new LinkedHashMap<>(written);
    for (String name : WIDENING) {
      List<String> entries = new Variables(written).list(name);
      boolean switchesOff =
          name.equals("DB_CONNECT_ALLOW") && entries.stream().anyMatch("none"::equalsIgnoreCase);
      if (!entries.isEmpty() && !switchesOff && !environment.has(name)) {
        kept.remove(name);
        unused.put(name, "The file's " + name + " is not used: " + reason);
      }
    }
    return new Variables(lent).over(kept, Optional.of(path));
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
