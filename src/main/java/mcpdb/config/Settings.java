package mcpdb.config;

import java.nio.file.Path;
import java.util.List;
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
    boolean envFileWasFound) {}
