package mcpdb.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URL;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.UserPaths;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Reads the profiles from the four ways of defining one. A bad profile never stops the others. */
final class ProfileReader {
  private static final String URL = "DB_URL";
  private static final String PASSWORD = "DB_PASSWORD";
  private static final String PROFILES = "DB_PROFILES";
  private static final List<String> MYSQL =
      List.of("MYSQL_HOST", "MYSQL_PORT", "MYSQL_USER", "MYSQL_DATABASE");
  private static final List<String> FIELDS =
      List.of("url", "password", "description", "timeout_ms", "mask", "hide", "notes");

  private final Variables variables;
  private final ConnectionUrlParser parser;
  private final Limits limits;
  private final Map<String, Profile> profiles = new LinkedHashMap<>();

  ProfileReader(Variables variables, ConnectionUrlParser parser, Limits limits) {
    this.variables = variables;
    this.parser = parser;
    this.limits = limits;
  }

  static boolean namesConnection(Variables variables) {
    return variables.names().stream()
        .filter(variables::has)
        .anyMatch(name -> isUrl(name) || name.equals(PROFILES) || MYSQL.contains(name));
  }

  private static boolean isUrl(String name) {
    return name.equals(URL) || name.startsWith(URL + "_");
  }

  /** Empty only when there is no connection setting at all. */
  List<Profile> read() {
    if (!variables.has(URL) && MYSQL.stream().anyMatch(variables::has)) {
      add("default", "MYSQL_HOST", mysqlUrl(), variables.raw("MYSQL_PASSWORD"), Map.of());
    }
    if (variables.has(PROFILES)) {
      readJson();
    }
    for (String name : variables.names()) {
      if (isUrl(name) && variables.has(name)) {
        String suffix = name.substring(URL.length());
        add(
            suffix.isEmpty() ? "default" : suffix.substring(1).toLowerCase(Locale.ROOT),
            name,
            variables.text(name),
            variables.raw(PASSWORD + suffix),
            Map.of());
      }
    }
    if (profiles.isEmpty()) {
      variables.names().stream()
          .filter(
              name ->
                  isUrl(name)
                      || name.equals(PROFILES)
                      || name.startsWith(PASSWORD)
                      || name.equals("MYSQL_PASSWORD"))
          .findFirst()
          .ifPresent(
              name ->
                  put(
                      Profile.broken(
                          "default",
                          name,
                          name + " is set, but no setting gives a URL. Set DB_URL.")));
    }
    return List.copyOf(profiles.values());
  }

  private String mysqlUrl() {
    String host = variables.has("MYSQL_HOST") ? variables.text("MYSQL_HOST") : "localhost";
    boolean bareIpv6 = host.indexOf(':') != host.lastIndexOf(':') && !host.startsWith("[");
    return "mysql://"
        + encoded("MYSQL_USER")
        + "@"
        + (bareIpv6 ? "[" + host + "]" : host)
        + (variables.has("MYSQL_PORT") ? ":" + encoded("MYSQL_PORT") : "")
        + "/"
        + encoded("MYSQL_DATABASE");
  }

  private String encoded(String name) {
    return URLEncoder.encode(variables.text(name), UTF_8).replace("+", "%20");
  }

  private void readJson() {
    String problem = "it must be a JSON object from names to URLs";
    try {
      Map<String, Object> entries = Json.map(Json.parse(variables.text(PROFILES)));
      entries.forEach(
          (name, entry) -> {
            Map<String, Object> fields =
                entry instanceof String ? Map.of("url", entry) : Json.map(entry);
            String password =
                fields.containsKey("password")
                    ? Json.text(fields.get("password"))
                    : variables.raw(PASSWORD + "_" + name.toUpperCase(Locale.ROOT));
            add(name, PROFILES, Json.text(fields.get("url")), password, fields);
          });
      if (!entries.isEmpty()) {
        return;
      }
    } catch (Json.MalformedException e) {
      problem += ", and is " + e.getMessage();
    }
    put(Profile.broken("db_profiles", PROFILES, problem + "."));
  }

  private void add(
      String name, String origin, String url, String password, Map<String, Object> fields) {
    // If the rules cannot be read, connect must not become a way around them.
    Masks masks = new Masks(List.of(), List.of(new Rule("*", origin, "")), true);
    ConnectionTarget target = null;
    ToolException badUrl = null;
    try {
      target = parser.parse(url, password);
    } catch (ToolException e) {
      badUrl = e;
    }
    try {
      masks = masks(name, fields);
      if (badUrl != null) {
        throw badUrl;
      }
      requireKnown(fields.keySet());
      String timeout = Json.text(fields.get("timeout_ms"));
      Limits own =
          timeout.isEmpty()
              ? limits
              : limits.withQueryTimeout(
                  Variables.wholeNumber(
                      "timeout_ms", timeout, 1, EnvironmentConfigLoader.MAX_MILLIS));
      put(
          new Profile(
                  name, origin, Json.text(fields.get("description")), own.with(masks), target, "")
              .withNotes(notes(name, fields)));
    } catch (ToolException e) {
      put(
          new Profile(
              name,
              origin,
              "",
              limits.with(masks),
              null,
              e.getMessage(),
              Stream.ofNullable(target).toList(),
              Optional.empty()));
    }
  }

  private Optional<Path> notes(String name, Map<String, Object> fields) {
    return Stream.of(
            Json.text(fields.get("notes")).strip(),
            suffixed("DB_NOTES", name),
            variables.text("DB_NOTES"))
        .filter(path -> !path.isEmpty())
        .findFirst()
        .map(UserPaths::resolve);
  }

  private Masks masks(String name, Map<String, Object> fields) {
    requireKnown(
        fields.keySet().stream()
            .filter(
                field -> !CloseNames.closest(field, List.of("mask", "hide", "hidden")).isEmpty())
            .toList());
    Masks named =
        MaskReader.add(
            limits.masks(),
            MaskReader.settingOf(MaskReader.MASK, name),
            suffixed(MaskReader.MASK, name),
            MaskReader.settingOf(MaskReader.HIDE, name),
            suffixed(MaskReader.HIDE, name));
    return MaskReader.add(
        named,
        "the mask of " + name,
        rules(fields.get("mask")),
        "the hide of " + name,
        rules(fields.get("hide")));
  }

  private String suffixed(String setting, String profile) {
    return variables.names().stream()
        .filter(name -> MaskReader.isSettingOf(name, setting, profile))
        .map(variables::text)
        .collect(joining(","));
  }

  private static void requireKnown(Collection<String> fields) {
    for (String field : fields) {
      if (!FIELDS.contains(field)) {
        throw ToolException.invalid(
            "it has the unknown field " + field + ". " + CloseNames.hintOrAll(field, FIELDS));
      }
    }
  }

  private static String rules(@Nullable Object field) {
    if (field instanceof List<?> list) {
      return list.stream().map(ProfileReader::rules).collect(joining(","));
    }
    if (field != null && !(field instanceof String)) {
      throw ToolException.invalid("mask and hide each take a text or a list of texts.");
    }
    return Json.text(field);
  }

  private void put(Profile profile) {
    profiles.merge(
        profile.name().toLowerCase(Locale.ROOT),
        profile,
        (first, second) ->
            new Profile(
                first.name(),
                first.origin(),
                "",
                limits.with(first.limits().masks().and(second.limits().masks())),
                null,
                second.origin() + " defines the same name. Keep one of the two.",
                Stream.concat(first.guarded().stream(), second.guarded().stream()).toList(),
                Optional.empty()));
  }
}
