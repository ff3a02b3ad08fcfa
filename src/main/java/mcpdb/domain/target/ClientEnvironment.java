package mcpdb.domain.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import mcpdb.domain.text.UserPaths;

/**
 * The variables and files from which an engine's own client takes what a URL leaves out.
 *
 * @param variables empty unless they are {@code granted}
 * @param denial why they may not be used, as a sentence; empty if they may
 */
public record ClientEnvironment(Map<String, String> variables, String denial, Secrets secrets) {
  private static final int MOST_BYTES = 1 << 20;

  public boolean granted() {
    return denial.isEmpty();
  }

  public String variable(String name) {
    return variables.getOrDefault(name, "");
  }

  /**
   * The file that a variable names, or else the one at this place under the folder that another
   * names.
   */
  public Optional<Path> file(String variable, String folderVariable, String name) {
    return variable(variable).isBlank()
        ? under(folderVariable, name)
        : Optional.of(UserPaths.resolve(variable(variable)));
  }

  public Optional<Path> under(String folderVariable, String name) {
    return Optional.of(variable(folderVariable))
        .filter(folder -> !folder.isBlank())
        .map(folder -> UserPaths.resolve(folder).resolve(name));
  }

  /** None if the file is missing or unreadable, which the clients pass over too. */
  public static List<String> lines(Path file) {
    if (!Files.isRegularFile(file)) {
      return List.of();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MOST_BYTES), UTF_8).replace("\uFEFF", "").lines().toList();
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Whether the file has one of these permissions. False on a system that has none such. */
  public static boolean permits(Path file, Predicate<PosixFilePermission> permission) {
    try {
      return Files.getPosixFilePermissions(file).stream().anyMatch(permission);
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return denial;
  }
}
