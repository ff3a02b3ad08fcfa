package mcpdb.config;

import java.nio.file.Files;
import java.nio.file.Path;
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
              DB_EXPORT_TIMEOUT_MS DB_EXPORT_MAX_MB DB_SSH DB_PASSWORD_COMMAND DB_ENV_FILE MYSQL_PASS MYSQL_DB
              MYSQL_SOCKET_PATH MYSQL_SSL MYSQL_SSL_MODE MYSQL_SSL_CA MYSQL_SSL_CERT
              MYSQL_SSL_KEY"""));

  static final int MAX_MILLIS = 86_400_000;

  /**
   * Among the unused settings, this stands for a file whose connections gave way to the
   * environment's.
   */
  private static final String UNREAD = "DB_URL";

  /**
   * {@code fallbackFile} is read, if it exists, when no file is named, by {@code envFile} or else
   * by {@code DB_ENV_FILE}, and the environment names no connection.
   */
  public Settings load(
      Map<String, String> environment, Optional<Path> envFile, Optional<Path> fallbackFile) {
    Variables variables = new Variables(withoutEmptyFields(environment));
    boolean named = envFile.isPresent() || variables.has("DB_ENV_FILE");
    Optional<Path> file = envFile;
    Map<String, String> unused = new LinkedHashMap<>();
    if (!named && !ProfileReader.namesConnection(variables)) {
      file = fallbackFile.filter(Files::isRegularFile);
      OtherVariables others = new OtherVariables(variables);
      if (file.isPresent() && others.lastResort().isPresent()) {
        boolean rival = EnvFile.namesConnection(file.get());
        if (rival && others.server().isPresent()) {
          unused.put(
              UNREAD,
              file.get()
                  + " is not read, because the environment's "
                  + others.server().get()
                  + " names the connection. To use the file's, start the server with --env-file .env.");
        }
        // The connection is the environment's, and a stray file must not loosen its settings.
        file = file.filter(path -> rival && others.server().isEmpty());
      }
    }
    try {
      if (file.isEmpty()) {
        file = variables.path("DB_ENV_FILE");
      }
      if (file.isPresent()) {
        Map<String, String> written = EnvFile.read(file.get());
        variables =
            named
                ? variables.over(written, Optional.empty())
                : FoundFile.merge(file.get(), written, variables, unused);
        reportOverridden(file.get(), new Variables(written), variables, unused);
      }
      Misspellings.report(variables, unused);
      return settings(variables, file, unused);
    } catch (ToolException e) {
      List<Profile> broken = blocked(variables, e.getMessage());
      return new Settings(
          broken,
          first(broken, "default").orElse(broken.get(0)),
          Limits.DEFAULT,
          List.of("none"),
          Set.of(),
          LogSettings.OFF,
          Optional.empty(),
          ExportLimits.DEFAULT,
          false,
          file,
          file.isPresent() && !named,
          unused);
    }
  }

  private static void reportOverridden(
      Path file, Variables written, Variables merged, Map<String, String> unused) {
    if (written.has(OtherVariables.DATABASE_URL)
        && !ProfileReader.namesConnection(written)
        && ProfileReader.namesConnection(merged)) {
      unused.put(
          OtherVariables.DATABASE_URL,
          "DATABASE_URL in " + file + " is not used, because the environment names a connection.");
    }
    written.names().stream()
        .filter(
            name ->
                name.startsWith("DB_")
                    && written.has(name)
                    && merged.has(name)
                    && !merged.raw(name).equals(written.raw(name)))
        .forEach(
            name ->
                unused.putIfAbsent(
                    name,
                    name + " in " + file + " is not used, because the environment sets it too."));
  }

  /** A bundle's host may leave its placeholder where an optional field was not filled in. */
  private static Map<String, String> withoutEmptyFields(Map<String, String> environment) {
    Map<String, String> filled = new TreeMap<>(environment);
    filled.remove("DB_PASSWORD", "${user_config.password}");
    filled.remove("DB_ENV_FILE", "${user_config.settings_file}");
    return filled;
  }

  /** Every profile that can still be made out, so that a call on any of them gives the cause. */
  private List<Profile> blocked(Variables variables, String cause) {
    List<String> names =
        new ProfileReader(variables, parser, Limits.DEFAULT)
            .read().stream().map(Profile::name).toList();
    return (names.isEmpty() ? List.of("default") : names)
        .stream().map(name -> Profile.broken(name, Profile.SETTINGS, cause)).toList();
  }

  private static void requireClearPasswords(Variables variables, List<Profile> profiles) {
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
  }

  private Settings settings(Variables variables, Optional<Path> file, Map<String, String> unused) {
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
                variables.maskRules(MaskReader.MASK, variables.text(MaskReader.MASK)),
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
    requireClearPasswords(variables, profiles);
    String unread = unused.get(UNREAD);
    if (unread != null) {
      profiles = profiles.stream().map(profile -> profile.withDescription(unread)).toList();
    }
    profiles = new StraySettings(variables, profiles).block();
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
        variables.found().isPresent(),
        unused);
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
    return first(profiles, wanted.isEmpty() ? "default" : wanted)
        .orElseGet(
            () ->
                wanted.isEmpty()
                    ? profiles.get(0)
                    : Profile.broken(
                        wanted,
                        "DB_DEFAULT_PROFILE",
                        "no profile has that name. "
                            + CloseNames.hintOrAll(
                                wanted, profiles.stream().map(Profile::name).toList())));
  }

  private static Optional<Profile> first(List<Profile> profiles, String name) {
    return profiles.stream().filter(profile -> profile.name().equalsIgnoreCase(name)).findFirst();
  }
}
