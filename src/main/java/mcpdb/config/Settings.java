package mcpdb.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.calllog.LogSettings;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Limits;
import mcpdb.domain.rows.ExportLimits;

/**
 * What the operator set, frozen at start.
 *
 * @param initial the profile that is active at start
 * @param exportDir where results may be saved, if anywhere
 * @param envFile the file that was read, if any
 * @param envFileWasFound whether it merely lay in the working folder, and so was not trusted
 * @param unused for each setting that was passed over, a sentence that says why
 */
public record Settings(
    List<Profile> profiles,
    Profile initial,
    Limits limits,
    List<String> connectAllow,
    Set<String> allowedFunctions,
    LogSettings log,
    Optional<Path> exportDir,
    ExportLimits exportLimits,
    boolean debug,
    Optional<Path> envFile,
    boolean envFileWasFound,
    Map<String, String> unused) {
  /**
   * An error's text, which may advise a setting that is already there, with why that was passed
   * over.
   */
  public String explain(String error) {
    return error.contains("--env-file")
        ? error
        : unused.entrySet().stream()
            .filter(setting -> error.contains(setting.getKey()))
            .findFirst()
            .map(setting -> error + "\n" + setting.getValue())
            .orElse(error);
  }
}
