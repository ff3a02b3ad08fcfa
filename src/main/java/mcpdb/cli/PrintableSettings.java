package mcpdb.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.calllog.Redactor;
import mcpdb.config.EnvironmentConfigLoader;
import mcpdb.config.MaskReader;
import mcpdb.config.Settings;
import mcpdb.connection.PastedForms;
import mcpdb.connection.Profile;
import mcpdb.connection.access.SshTunnel;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.target.Tls;
import mcpdb.domain.text.UserPaths;
import mcpdb.json.Json;

/**
 * The environment's settings as a client's entry needs them: without secrets, and with paths that
 * hold in any folder.
 */
final class PrintableSettings {
  static final String PLACEHOLDER = "<fill in>";

  private static final Pattern PATH_VARIABLE =
      Pattern.compile(
          "DB_NOTES(_.*)?|MYSQL_SSL_(CA|CERT|KEY)|MYSQL_SOCKET_PATH|PGSSL(ROOTCERT|CERT|KEY)|PG(PASS|SERVICE)FILE|PGSYSCONFDIR");
  private static final Pattern LIBPQ_VARIABLE =
      Pattern.compile(
          "PG(HOST|HOSTADDR|PORT|USER|DATABASE|SERVICE|SSLMODE|SSLNEGOTIATION|OPTIONS|TZ|CHANNELBINDING|TARGETSESSIONATTRS)");
  private static final Pattern FILE_OPTION =
      Pattern.compile("(?i)([?&;][\\w-]*(?:cert|certs|key|file|ca)=)([^&;]+)");

  private final Settings settings;
  private final Redactor redactor;
  private final Map<String, String> printed = new TreeMap<>();

  PrintableSettings(Settings settings, Redactor redactor) {
    this.settings = settings;
    this.redactor = redactor;
  }

  /**
   * What comes from a settings file stays there, unless it is a path, which the entry overrides.
   */
  Map<String, String> of(Map<String, String> environment) {
    for (String name : new TreeSet<>(environment.keySet())) {
      String value = environment.getOrDefault(name, "");
      if (name.startsWith("PG") && !usesLibpqVariables()) {
        continue;
      }
      if (name.matches("DB_PASSWORD_COMMAND(_.*)?")) {
        printed.put(name, command(value));
      } else if (name.matches("(DB|MYSQL)_(PASSWORD.*|PASS|PWD|LOG_TOKEN)|PGPASSWORD")) {
        printed.put(name, PLACEHOLDER);
      } else if (PATH_VARIABLE.matcher(name).matches()
          && !value.isBlank()
          && !value.equals("system")) {
        printed.put(name, UserPaths.resolve(value.strip()).toString());
      } else if (name.equals("DATABASE_URL")) {
        profile(each -> each.origin().equals(name))
            .ifPresent(
                profile -> printed.put("DB_URL", url(Optional.of(profile), value, "DB_PASSWORD")));
      } else if (name.matches("DB_URL(_.*)?")) {
        printed.put(
            name,
            url(
                profile(each -> each.origin().equals(name)),
                value,
                name.replace("DB_URL", "DB_PASSWORD")));
      } else if (name.equals("DB_PROFILES")) {
        printed.put(name, profiles(value));
      } else if (EnvironmentConfigLoader.NAMES.contains(name)
          || MaskReader.holdsRules(name)
          || name.matches("DB_SSH_.*")
          || LIBPQ_VARIABLE.matcher(name).matches()) {
        printed.put(name, value);
      }
    }
    settings.profiles().stream()
        .filter(
            profile ->
                profile.origin().startsWith("DB_URL")
                    && profile.target() != null
                    && profile.target().isFile())
        .forEach(profile -> printed.put(profile.origin(), url(Optional.of(profile), "", "")));
    settings.log().file().ifPresent(file -> printed.put("DB_LOG_FILE", file.toString()));
    settings.log().folder().ifPresent(folder -> printed.put("DB_LOG_DIR", folder.toString()));
    settings.exportDir().ifPresent(folder -> printed.put("DB_EXPORT_DIR", folder.toString()));
    for (Profile profile : settings.profiles()) {
      profile
          .notes()
          .map(Path::toString)
          .filter(path -> !path.equals(printed.get("DB_NOTES")))
          .ifPresent(
              path ->
                  printed.put(
                      profile.origin().equals(Profile.SAMPLE)
                          ? "DB_NOTES"
                          : MaskReader.settingOf("DB_NOTES", profile.name()),
                      path));
    }
    // Desktop clients start the server with a short one.
    if (environment.containsKey("PATH") && profile(PrintableSettings::startsProgram).isPresent()) {
      environment.forEach(
          (name, value) -> {
            // An agent's socket in a temporary folder has another name after the next login.
            if (name.matches("PATH|AWS_(PROFILE|REGION|DEFAULT_REGION)|VAULT_ADDR|OP_ACCOUNT")
                || (name.equals("SSH_AUTH_SOCK") && !value.matches("(/private)?/(tmp|var)/.*"))) {
              printed.put(name, value);
            }
          });
    }
    return printed;
  }

  private static boolean startsProgram(Profile profile) {
    ConnectionTarget target = profile.target();
    return target != null
        && (target.credential().mayBeToken() || target.route() instanceof SshTunnel);
  }

  private boolean usesLibpqVariables() {
    return profile(each -> each.target() != null && each.target().scheme().startsWith("postgres"))
        .isPresent();
  }

  /** A command may hold a secret of its own, as in {@code TOKEN=… vault read}. */
  private String command(String text) {
    return redactor
        .redact(text)
        .replaceAll(
            "(?i)(\\b\\w*(?:token|secret|password|access_key)=)(?!\\$)\\S+", "$1" + Secrets.MASK)
        .replace(Secrets.MASK, PLACEHOLDER);
  }

  private String profiles(String json) {
    if (profile(each -> each.origin().equals("DB_PROFILES") && each.target() == null).isPresent()
        || json.isBlank()) {
      return PLACEHOLDER;
    }
    Map<String, Object> entries = new LinkedHashMap<>();
    Json.map(Json.parse(json))
        .forEach(
            (name, entry) -> {
              Map<String, Object> fields =
                  new LinkedHashMap<>(
                      entry instanceof String ? Map.of("url", entry) : Json.map(entry));
              fields.remove("password");
              fields.computeIfPresent(
                  "password_command", (field, text) -> command(Json.text(text)));
              fields.put(
                  "url",
                  url(
                      profile(each -> each.name().equals(name)),
                      Json.text(fields.get("url")),
                      "DB_PASSWORD_" + name.toUpperCase(Locale.ROOT)));
              entries.put(name, fields);
            });
    return Json.write(entries);
  }

  private Optional<Profile> profile(Predicate<Profile> wanted) {
    return settings.profiles().stream().filter(wanted).findFirst();
  }

  /** In a URL that did not load, any part could be the password. */
  private String url(Optional<Profile> profile, String text, String passwordName) {
    ConnectionTarget target = profile.map(Profile::target).orElse(null);
    if (target == null) {
      return PLACEHOLDER;
    }
    if (target.isFile()) {
      return PastedForms.fromPath(target.database());
    }
    if (target.credential() instanceof Secret password && !password.isEmpty()) {
      printed.put(passwordName, PLACEHOLDER);
    }
    // DB_PASSWORD takes the place of the login's password, but not of a key's or a Sentinel's.
    String masked =
        redactor
            .redact(PastedForms.toUrl(text))
            .replace(":" + Secrets.MASK + "@", "@")
            .replaceAll("(?i)(\\wpassword=)\\*{3}", "$1" + PLACEHOLDER);
    return FILE_OPTION
        .matcher(masked)
        .replaceAll(
            option ->
                Matcher.quoteReplacement(
                    option.group(1) + absolute(option.group(2), target.tls())));
  }

  /** The text as it is, unless it names one of the files of TLS. */
  private static String absolute(String text, Tls tls) {
    Tls.Identity identity = tls.identity();
    Path named = UserPaths.resolve(PastedForms.decode(text.replace("*", "")));
    boolean used =
        named.equals(tls.rootCertificate())
            || (identity != null
                && List.of(identity.certificate(), identity.key()).contains(named));
    return used ? named.toString().replace("%", "%25").replace("&", "%26") : text;
  }
}
