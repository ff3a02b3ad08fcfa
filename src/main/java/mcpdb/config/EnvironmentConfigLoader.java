package mcpdb.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import mcpdb.calllog.LogSettings;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secret;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;

/**
 * Builds the {@link Settings}. It never fails: a broken setting becomes a broken profile, whose
 * error the model can show to its user, where a server that exits would only vanish.
 */
public record EnvironmentConfigLoader(ConnectionUrlParser parser, ConnectionTarget sample) {
  /** Every setting, but for those that end in a profile's name. */
  public static final List<String> NAMES =
      List.of(
          Texts.words(
              """
              DB_URL DB_PASSWORD DB_PROFILES DB_DEFAULT_PROFILE MYSQL_HOST MYSQL_PORT
              MYSQL_USER MYSQL_PASSWORD MYSQL_DATABASE DB_QUERY_TIMEOUT_MS
              DB_CONNECT_TIMEOUT_MS DB_MAX_ROWS DB_MAX_REPLY_BYTES DB_CONNECT_ALLOW
              DB_ALLOW_FUNCTIONS DB_LOG DB_LOG_FILE DB_LOG_FORMAT DB_LOG_DIR DB_LOG_PORT
              DB_LOG_TOKEN DB_DEBUG DB_MASK DB_HIDE DB_NOTES DB_EXPORT_DIR
              DB_EXPORT_TIMEOUT_MS DB_EXPORT_MAX_MB DB_SSH DB_PASSWORD_COMMAND MYSQL_PASS MYSQL_DB
              MYSQL_SOCKET_PATH MYSQL_SSL MYSQL_SSL_MODE MYSQL_SSL_CA MYSQL_SSL_CERT
              MYSQL_SSL_KEY"""));

  static final int MAX_MILLIS = 86_400_000;

  /**
   * {@code fallbackFile} is read, if it exists, when there is no {@code namedFile} and the
   * environment names no connection.
   */
  public Settings load(
      Map<String, String> environment, Optional<Path> namedFile, Optional<Path> fallbackFile) {
    Variables variables = new Variables(new TreeMap<>(environment));
    Optional<Path> file = namedFile;
    if (file.isEmpty() && !ProfileReader.namesConnection(variables)) {
      file = fallbackFile.filter(Files::isRegularFile);
    }
    try {
      if (file.isPresent()) {
        Map<String, String> written = EnvFile.read(file.get());
        if (namedFile.isEmpty()
            && !ProfileReader.namesConnection(new Variables(written))
            && new OtherVariables(variables).lastResort().isPresent()) {
          // The connection is the environment's, and a stray file must not loosen its settings.
          file = Optional.empty();
        } else {
          variables = merge(variables, written, namedFile.isEmpty() ? file : Optional.empty());
        }
      }
      return settings(variables, file);
    } catch (ToolException e) {
      Profile broken = Profile.broken("default", "settings", e.getMessage());
      return new Settings(
          List.of(broken),
          broken,
          Limits.DEFAULT,
          List.of("none"),
          Set.of(),
          LogSettings.OFF,
          Optional.empty(),
          ExportLimits.DEFAULT,
          false,
          file,
          file.isPresent() && namedFile.isEmpty());
    }
  }

  private static Variables merge(
      Variables environment, Map<String, String> written, Optional<Path> found) {
    Map<String, String> merged = new LinkedHashMap<>(written);
    Set<String> fromFile = new HashSet<>(written.keySet());
    for (String name : environment.names()) {
      if (environment.has(name) || !written.containsKey(name)) {
        merged.put(name, environment.raw(name));
        fromFile.remove(name);
      }
    }
    return new Variables(merged, found.map(path -> new FoundFile(path, fromFile)));
  }

  /**
   * A misspelt name would send the profile that was meant straight to a host that it should reach
   * through a bastion.
   */
  private static void requireProfilesOfSettings(Variables variables, List<Profile> profiles) {
    for (Profile profile : profiles) {
      String password = MaskReader.settingOf("DB_PASSWORD", profile.name());
      if (password.matches(TargetReader.COMMAND + "(_.*)?") && variables.has(password)) {
        throw ToolException.invalid(
            password
                + " could be a command, or the password of "
                + profile.name()
                + ". Rename the profile.");
      }
    }
    for (String setting : List.of(TargetReader.SSH, TargetReader.COMMAND, ProfileReader.NOTES)) {
      Set<String> used = new HashSet<>(Set.of(ProfileReader.NOTES));
      profiles.forEach(
          profile -> {
            TargetReader.nameFor(variables, setting, profile.name()).ifPresent(used::add);
            variables.nameFor(setting, profile.name()).ifPresent(used::add);
          });
      for (String name : variables.names()) {
        if (name.matches(setting + "(_.*)?") && variables.has(name) && !used.contains(name)) {
          throw ToolException.invalid(
              name
                  + " belongs to no profile"
                  + (name.equals(setting) ? ", since DB_URL is not set. " : ". ")
                  + CloseNames.hintOrAll(
                      name,
                      profiles.stream()
                          .map(
                              profile ->
                                  profile.name().equals("default")
                                      ? setting
                                      : MaskReader.settingOf(setting, profile.name()))
                          .toList()));
        }
      }
    }
  }

  private Settings settings(Variables variables, Optional<Path> file) {
    Limits limits =
        new Limits(
            variables.number(
                "DB_QUERY_TIMEOUT_MS", Limits.DEFAULT.queryTimeoutMillis(), 1, MAX_MILLIS),
            Limits.DEFAULT.timeoutSetting(),
            variables.number(
                "DB_CONNECT_TIMEOUT_MS", Limits.DEFAULT.connectTimeoutMillis(), 1, MAX_MILLIS),
            variables.number("DB_MAX_ROWS", Limits.DEFAULT.maxRows(), 1, 1_000_000),
            variables.number("DB_MAX_REPLY_BYTES", Limits.DEFAULT.maxReplyBytes(), 500, 10_000_000),
            MaskReader.add(
                Masks.DEFAULT,
                MaskReader.MASK,
                variables.text(MaskReader.MASK),
                MaskReader.HIDE,
                variables.text(MaskReader.HIDE)));
    List<Profile> profiles = new ProfileReader(variables, parser, limits).read();
    if (profiles.isEmpty()) {
      profiles =
          List.of(
              new Profile(
                      "demo",
                      Profile.SAMPLE,
                      "sample data of a small shop; set DB_URL to use your own database",
                      limits,
                      sample,
                      "")
                  .withNotes(variables.path(ProfileReader.NOTES)));
    }
    requireProfilesOfRules(variables, profiles);
    requireProfilesOfSettings(variables, profiles);
    Set<String> functions = new HashSet<>();
    variables
        .list("DB_ALLOW_FUNCTIONS")
        .forEach(name -> functions.add(name.toLowerCase(Locale.ROOT).replace("()", "")));
    return new Settings(
        profiles,
        initial(variables, profiles),
        limits,
        variables.list("DB_CONNECT_ALLOW"),
        functions,
        log(variables),
        variables.path("DB_EXPORT_DIR"),
        new ExportLimits(
            variables.number(
                ExportLimits.TIMEOUT_SETTING, ExportLimits.DEFAULT.timeoutMillis(), 1, MAX_MILLIS),
            variables.number(
                ExportLimits.SIZE_SETTING, ExportLimits.DEFAULT.maxMegabytes(), 1, 10_000_000)),
        variables.flag("DB_DEBUG"),
        file,
        variables.found().isPresent());
  }

  /** A misspelt name would leave the profile that was meant without its rules. */
  private static void requireProfilesOfRules(Variables variables, List<Profile> profiles) {
    List<String> known = new ArrayList<>();
    List<String> strays =
        new ArrayList<>(
            variables.names().stream()
                .filter(MaskReader::holdsRules)
                .filter(variables::has)
                .toList());
    for (String setting : List.of(MaskReader.MASK, MaskReader.HIDE)) {
      known.add(setting);
      strays.remove(setting);
      for (Profile profile : profiles) {
        if (!profile.origin().equals(Profile.SAMPLE)) {
          known.add(MaskReader.settingOf(setting, profile.name()));
          strays.removeIf(name -> MaskReader.isSettingOf(name, setting, profile.name()));
        }
      }
    }
    if (!strays.isEmpty()) {
      String name = strays.get(0);
      throw ToolException.invalid(
          name
              + (name.matches("DB_(MASK|HIDE)_.*")
                  ? " belongs to no profile. "
                  : " is not a setting. ")
              + CloseNames.hintOrAll(name, known));
    }
  }

  private static LogSettings log(Variables variables) {
    String format = variables.text("DB_LOG_FORMAT").toLowerCase(Locale.ROOT);
    if (!List.of("", "pretty", "json").contains(format)) {
      throw ToolException.invalid("DB_LOG_FORMAT must be pretty or json.");
    }
    return new LogSettings(
        variables.flag("DB_LOG"),
        variables.path("DB_LOG_FILE"),
        format.equals("json"),
        variables.path("DB_LOG_DIR"),
        variables.has("DB_LOG_PORT")
            ? Optional.of(variables.number("DB_LOG_PORT", 0, 0, 65_535))
            : Optional.empty(),
        new Secret(variables.text("DB_LOG_TOKEN")));
  }

  private static Profile initial(Variables variables, List<Profile> profiles) {
    String wanted = variables.text("DB_DEFAULT_PROFILE");
    for (Profile profile : profiles) {
      if (profile.name().equalsIgnoreCase(wanted.isEmpty() ? "default" : wanted)) {
        return profile;
      }
    }
    return wanted.isEmpty()
        ? profiles.get(0)
        : Profile.broken(
            wanted,
            "DB_DEFAULT_PROFILE",
            "no profile has that name. "
                + CloseNames.hintOrAll(wanted, profiles.stream().map(Profile::name).toList()));
  }
}
