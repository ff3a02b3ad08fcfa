package mcpdb.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.CloseNames;
import mcpdb.json.Json;

/** Reads the profiles from the four ways of defining one. A bad profile never stops the others. */
final class ProfileReader {
  private static final String URL = "DB_URL";
  private static final String PASSWORD = "DB_PASSWORD";
  private static final String PROFILES = "DB_PROFILES";
  private static final List<String> MYSQL =
      List.of("MYSQL_HOST", "MYSQL_PORT", "MYSQL_USER", "MYSQL_DATABASE");
  private static final List<String> FIELDS =
      List.of("url", "password", "description", "timeout_ms");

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
    try {
      ConnectionTarget target = parser.parse(url, password);
      for (String field : fields.keySet()) {
        if (!FIELDS.contains(field)) {
          throw ToolException.invalid(
              "it has the unknown field " + field + ". " + CloseNames.hintOrAll(field, FIELDS));
        }
      }
      String timeout = Json.text(fields.get("timeout_ms"));
      Limits own =
          timeout.isEmpty()
              ? limits
              : limits.withQueryTimeout(
                  Variables.wholeNumber(
                      "timeout_ms", timeout, 1, EnvironmentConfigLoader.MAX_MILLIS));
      put(new Profile(name, origin, Json.text(fields.get("description")), own, target, ""));
    } catch (ToolException e) {
      put(Profile.broken(name, origin, e.getMessage()));
    }
  }

  private void put(Profile profile) {
    profiles.merge(
        profile.name().toLowerCase(Locale.ROOT),
        profile,
        (first, second) ->
            Profile.broken(
                first.name(),
                first.origin(),
                second.origin() + " defines the same name. Keep one of the two."));
  }
}
