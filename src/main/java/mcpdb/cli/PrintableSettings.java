package mcpdb.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import mcpdb.calllog.Redactor;
import mcpdb.config.EnvironmentConfigLoader;
import mcpdb.config.MaskReader;
import mcpdb.config.Settings;
import mcpdb.connection.Profile;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;

/**
 * The environment's settings as a client's entry needs them: without secrets, and with paths that
 * hold in any folder.
 */
final class PrintableSettings {
  static final String PLACEHOLDER = "<fill in>";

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
      if (name.matches("(DB|MYSQL)_(PASSWORD.*|LOG_TOKEN)")) {
        printed.put(name, PLACEHOLDER);
      } else if (name.matches("DB_URL(_.*)?")) {
        printed.put(
            name,
            url(
                profile(each -> each.origin().equals(name)),
                value,
                name.replace("DB_URL", "DB_PASSWORD")));
      } else if (name.equals("DB_PROFILES")) {
        printed.put(name, profiles(value));
      } else if (EnvironmentConfigLoader.NAMES.contains(name) || MaskReader.holdsRules(name)) {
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
    return printed;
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
      return target.scheme() + "://" + target.database().replace("%", "%25").replace("?", "%3F");
    }
    if (!target.credential().current().isEmpty()) {
      printed.put(passwordName, PLACEHOLDER);
    }
    String masked = redactor.redact(text.strip()).replace(":" + Secrets.MASK + "@", "@");
    Path authority = target.tls().rootCertificate();
    return authority == null
        ? masked
        : masked.replaceFirst(
            "(?i)(sslrootcert=)[^&;]*", "$1" + Matcher.quoteReplacement(authority.toString()));
  }
}
