package mcpdb.config;

import static java.util.stream.Collectors.joining;

import java.net.URL;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.CloseNames;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Reads the profiles from each way of defining one. A bad profile never stops the others. */
final class ProfileReader {
  private static final String URL = "DB_URL";
  private static final String PASSWORD = "DB_PASSWORD";
  private static final String PROFILES = "DB_PROFILES";
  static final String NOTES = "DB_NOTES";
  private static final List<String> FIELDS =
      List.of(
          "url",
          "password",
          TargetReader.COMMAND_FIELD,
          TargetReader.SSH_FIELD,
          "description",
          "timeout_ms",
          "mask",
          "hide",
          "notes");

  private final Variables variables;
  private final OtherVariables others;
  private final TargetReader targets;
  private final Limits limits;
  private final Map<String, Profile> profiles = new LinkedHashMap<>();

  ProfileReader(Variables variables, ConnectionUrlParser parser, Limits limits) {
    this.variables = variables;
    this.others = new OtherVariables(variables);
    this.targets = new TargetReader(variables, parser, limits.connectTimeoutMillis());
    this.limits = limits;
  }

  static boolean namesConnection(Variables variables) {
    return new OtherVariables(variables).nameMysql()
        || variables.names().stream()
            .filter(variables::has)
            .anyMatch(name -> isUrl(name) || name.equals(PROFILES));
  }

  private static boolean isUrl(String name) {
    return name.equals(URL) || name.startsWith(URL + "_");
  }

  /** Empty only when there is no connection setting at all. */
  List<Profile> read() {
    if (!variables.has(URL) && others.nameMysql()) {
      add("default", "MYSQL_HOST", others.mysqlUrl(), others.mysqlPassword(), Map.of());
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
      readLastResort();
    }
    return List.copyOf(profiles.values());
  }

  /**
   * Whatever is meant to name a connection gives a profile, if only a broken one, and so keeps the
   * sample away.
   */
  private void readLastResort() {
    Optional<String> blank =
        variables.names().stream().filter(name -> isUrl(name) || name.equals(PROFILES)).findFirst();
    Optional<String> origin = others.lastResort();
    if (blank.isEmpty() && origin.isPresent()) {
      String name = origin.get();
      variables
          .found()
          .ifPresentOrElse(
              file -> put(Profile.broken("default", name, name + " is not used: " + file.reason())),
              () -> add("default", name, others.url(name), variables.raw(PASSWORD), Map.of()));
      return;
    }
    blank
        .or(others::lookAlike)
        .or(
            () ->
                variables.names().stream()
                    .filter(
                        name ->
                            name.matches("DB_PASSWORD.*|MYSQL_PASS(WORD)?")
                                || (name.startsWith(TargetReader.SSH) && variables.has(name)))
                    .findFirst())
        .ifPresent(
            name ->
                put(
                    Profile.broken(
                        "default",
                        name,
                        name
                            + " is set, but no setting that this server reads gives a URL. Set DB_URL.")));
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
                    : passwordOf(name, entries.keySet());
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

  /**
   * A shell cannot set DB_PASSWORD_US-WEST, so the spelling of the other settings counts too,
   * unless it is another profile's.
   */
  private String passwordOf(String name, Set<String> all) {
    String exact = PASSWORD + "_" + name.toUpperCase(Locale.ROOT);
    String plain = MaskReader.settingOf(PASSWORD, name);
    boolean taken =
        variables.has(MaskReader.settingOf(URL, name))
            || all.stream()
                    .filter(each -> MaskReader.settingOf(PASSWORD, each).equals(plain))
                    .count()
                > 1;
    return variables.raw(variables.has(exact) || taken ? exact : plain);
  }

  private void add(
      String name, String origin, String url, String password, Map<String, Object> fields) {
    // If the rules cannot be read, connect must not become a way around them.
    Masks masks = MaskReader.hidingAll(origin);
    ConnectionTarget target = null;
    ToolException badUrl = null;
    try {
      target = targets.read(name, url, password, fields);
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
              .withNotes(notes(name, origin, fields)));
    } catch (ToolException e) {
      put(
          new Profile(
              name,
              origin,
              "",
              limits.with(masks),
              null,
              e.getMessage(),
              Optional.ofNullable(target).or(() -> targets.place(url)).stream().toList(),
              Optional.empty()));
    }
  }

  private Optional<Path> notes(String name, String origin, Map<String, Object> fields) {
    return variables
        .nameFor(NOTES, name)
        .flatMap(variables::path)
        .or(
            () ->
                Optional.of(Json.text(fields.get("notes")).strip())
                    .filter(path -> !path.isEmpty())
                    .map(path -> variables.path(origin, path)))
        .or(() -> variables.path(NOTES));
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
        variables.maskRules(PROFILES, rules(fields.get("mask"))),
        "the hide of " + name,
        rules(fields.get("hide")));
  }

  private String suffixed(String setting, String profile) {
    return variables.names().stream()
        .filter(name -> MaskReader.isSettingOf(name, setting, profile))
        .map(
            name ->
                setting.equals(MaskReader.MASK)
                    ? variables.maskRules(name, variables.text(name))
                    : variables.text(name))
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
