package mcpdb.calllog;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Masks the secrets that this process knows, and whatever stands where a secret would. */
public final class Redactor {
  private static final String KEEP_FIRST = "$1" + Secrets.MASK;
  private static final String NAME =
      "(?:password|passwd|pwd|secret|api[_-]?key|access[_-]?key|token)";

  private static final List<Pattern> PLACES =
      List.of(
          // Up to the last @, because a password may hold / and @.
          Pattern.compile("(://[^\\s:/]{0,200}+:)\\S{1,1000}(?=@)"),
          Pattern.compile(
              "(?i)([?&;]\\s?\\w{0,20}" + NAME + "\\s?=)(?:\\{(?:[^}]|}}){0,500}+}|[^\\s&;\"']++)"),
          Pattern.compile(
              "(?i)((?:identified(?:\\s++with\\s++\\w++)?\\s++(?:by|as)|password\\s*+[=(]?)\\s*+[EN]?')(?:[^']|''){1,1000}+"),
          Pattern.compile("(?i)(\"" + NAME + "\"\\s*+:\\s*+\")(?:[^\"\\\\]|\\\\.){1,1000}+"),
          Pattern.compile("(?i)(authorization:?\\s*+(?:basic|bearer|apikey)\\s++)\\S++"));

  private static final Pattern SECRET_NAME = Pattern.compile("(?i)" + NAME);
  private static final Pattern SECRET_OPTION = Pattern.compile("(?i)" + NAME + "\\s*+=");
  private static final Pattern URL_START =
      Pattern.compile("(?i)[\\s\"']*+((?:jdbc:)?[a-z][a-z0-9+]{0,30}+://)");
  private static final Pattern HOST_AND_PATH =
      Pattern.compile("(?:[\\w.-]++|\\[[\\da-f:]++])?(?::\\d{1,5})?(?:/[\\w./ ~-]*+)?");

  /** Redis commands that carry a password among their arguments. */
  private static final Pattern LOGIN_COMMAND =
      Pattern.compile("(?is)\\s*+(auth|hello|migrate|acl\\W++setuser|config\\W++set)\\b.*");

  private final Secrets secrets;

  public Redactor(Secrets secrets) {
    this.secrets = secrets;
  }

  public String redact(String text) {
    String masked = Passwords.mask(secrets.mask(text));
    for (Pattern place : PLACES) {
      masked = place.matcher(masked).replaceAll(KEEP_FIRST);
    }
    return masked;
  }

  /**
   * A call's arguments, which may hold a password that no parser has seen, in a place where none
   * belongs.
   */
  Map<String, Object> arguments(String tool, Map<String, Object> arguments) {
    Matcher login =
        LOGIN_COMMAND.matcher(
            Json.text(arguments.get("command")) + " " + Json.text(arguments.get("args")));
    if (login.matches()) {
      return Json.object("command", login.group(1), "args", Secrets.MASK);
    }
    Map<String, Object> masked = new LinkedHashMap<>();
    arguments.forEach(
        (name, value) ->
            masked.putAll(
                Json.object(
                    redact(name),
                    tool.equals("connect") && !name.equals("name")
                        ? url(Json.text(value))
                        : member(name, value))));
    return masked;
  }

  private @Nullable Object member(String name, @Nullable Object value) {
    if (value != null && SECRET_NAME.matcher(name).find()) {
      return Secrets.MASK;
    }
    if (value instanceof String text) {
      return URL_START.matcher(text).lookingAt() && text.contains("@") ? url(text) : redact(text);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(element -> member("", element)).toList();
    }
    if (value instanceof Map<?, ?>) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      Json.map(value).forEach((key, member) -> object.put(redact(key), member(key, member)));
      return object;
    }
    return value;
  }

  /**
   * Keeps the scheme, and the host and path where those are beyond doubt; all else could be a
   * password.
   */
  private String url(String text) {
    Matcher start = URL_START.matcher(text);
    if (!start.lookingAt()) {
      return Secrets.MASK;
    }
    int login = text.lastIndexOf('@');
    String place = text.substring(Math.max(start.end(), login + 1)).split("[?;]", 2)[0];
    boolean clear =
        HOST_AND_PATH.matcher(place).matches()
            && (login < 0 || !SECRET_OPTION.matcher(text.substring(0, login)).find());
    return start.group(1)
        + (!clear ? Secrets.MASK : (login < 0 ? "" : Secrets.MASK + "@") + secrets.mask(place));
  }
}
