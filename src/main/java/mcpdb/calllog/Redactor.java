package mcpdb.calllog;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Masks the secrets that this process knows, and whatever stands where a secret would. It goes by
 * structure, so that nothing but the secret is lost.
 */
public final class Redactor {
  /**
   * The guard on names leaves numbers, flags and times alone. A logged cell has no type but its
   * looks.
   */
  private static final Pattern NO_TEXT = Pattern.compile("[\\d .:+TZ-]*+|t|f|true|false");

  private final Secrets secrets;

  public Redactor(Secrets secrets) {
    this.secrets = secrets;
  }

  /** One statement, message or value. */
  public String redact(String text) {
    return Passwords.mask(secrets.mask(text));
  }

  /** A content block: rows by their cells, and JSON lines each on its own. */
  String reply(String block) {
    return CsvReply.parse(block)
        .map(table -> table.rewritten(this::cell, this::redact))
        .orElseGet(
            () ->
                block.startsWith("{") || block.startsWith("[") || block.startsWith("\"")
                    ? Stream.of(block.split("\n", -1)).map(this::redact).collect(joining("\n"))
                    : redact(block));
  }

  private String cell(String column, String value) {
    return CredentialNames.isCredential(column, value) && !NO_TEXT.matcher(value).matches()
        ? Secrets.MASK
        : redact(value);
  }

  /**
   * A call's arguments, which may hold a password that no parser has seen, in a place where none
   * belongs.
   */
  Map<String, Object> arguments(String tool, Map<String, Object> arguments) {
    Map<String, @Nullable Object> masked = new LinkedHashMap<>();
    LoginCommands.mask(arguments)
        .forEach(
            (name, value) ->
                masked.put(secrets.mask(name), argument(tool.equals("connect"), name, value)));
    // As JSON, members are judged by their names, and each text by its own tokens.
    return Json.map(Json.parse(Passwords.mask(Json.write(masked))));
  }

  private @Nullable Object argument(boolean connects, String name, @Nullable Object value) {
    if (value == null || value.equals("")) {
      return value;
    }
    if (value instanceof String text
        && !CredentialNames.namesSecret(name)
        && (LoginUrls.isUrl(text) || (connects && name.equals("url")))) {
      return LoginUrls.mask(secrets.mask(text));
    }
    // Any other argument of connect may be a password under a wrong name.
    return CredentialNames.namesSecret(name) || (connects && !name.equals("name"))
        ? Secrets.MASK
        : withoutKnown(value);
  }

  private @Nullable Object withoutKnown(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(this::withoutKnown).toList();
    }
    if (value instanceof Map<?, ?>) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      Json.map(value)
          .forEach((name, member) -> object.put(secrets.mask(name), withoutKnown(member)));
      return object;
    }
    return value instanceof String text ? secrets.mask(text) : value;
  }
}
