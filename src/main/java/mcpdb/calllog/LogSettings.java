package mcpdb.calllog;

import java.nio.file.Path;
import java.util.Optional;
import mcpdb.domain.target.Secret;

/**
 * The {@code DB_LOG*} settings.
 *
 * @param json whether stderr and the file get JSON, as the folder always does
 * @param token empty for a random one
 */
public record LogSettings(
    boolean stderr,
    Optional<Path> file,
    boolean json,
    Optional<Path> folder,
    Optional<Integer> port,
    Secret token) {
  public static final LogSettings OFF =
      new LogSettings(
          false, Optional.empty(), false, Optional.empty(), Optional.empty(), Secret.NONE);

  public boolean isOn() {
    return stderr || file.isPresent() || folder.isPresent() || port.isPresent();
  }
}
