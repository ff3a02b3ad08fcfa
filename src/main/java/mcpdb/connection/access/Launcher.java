package mcpdb.connection.access;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts the user's programs, in the environment that the operator gave this one. */
public final class Launcher {
  static final boolean WINDOWS = File.separatorChar == '\\';

  /**
   * Desktop clients start a server with a short PATH, which lacks the folders of package managers.
   */
  private static final List<String> USUAL_FOLDERS =
      List.of("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/snap/bin");

  private final Map<String, String> variables;

  /** {@code variables} are added to this process's own. */
  public Launcher(Map<String, String> variables) {
    this.variables = variables;
  }

  Optional<Path> find(String name) {
    return Stream.of(searchPath().split(File.pathSeparator, -1))
        .map(folder -> new File(folder, WINDOWS ? name + ".exe" : name))
        // A relative entry would find a program of the working folder.
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(File::toPath)
        .findFirst();
  }

  boolean hasVariable(String name) {
    return variables.containsKey(name);
  }

  Child start(List<String> command, Map<String, String> further) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command);
    Map<String, String> environment = builder.environment();
    environment.putAll(variables);
    // These hold the passwords of other profiles.
    environment.keySet().removeIf(name -> name.matches("DB_(URL|PASSWORD|PROFILES|LOG_TOKEN).*"));
    environment.put("PATH", searchPath());
    environment.putAll(further);
    return new Child(builder.start());
  }

  private String searchPath() {
    String given = variables.getOrDefault("PATH", requireNonNullElse(System.getenv("PATH"), ""));
    return WINDOWS
        ? given
        : Stream.concat(Stream.of(given).filter(path -> !path.isEmpty()), USUAL_FOLDERS.stream())
            .collect(joining(":"));
  }
}
