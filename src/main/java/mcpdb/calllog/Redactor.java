package mcpdb.calllog;

import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.Secrets;

/** Masks the secrets that this process knows, and whatever stands where a secret would. */
public final class Redactor {
  private static final String KEEP_FIRST = "$1" + Secrets.MASK;
  private static final String NAME =
      "(?:password|passwd|pwd|secret|api[_-]?key|access[_-]?key|token)";

  private static final List<Pattern> PLACES =
      List.of(
          // Up to the last @, because a password may hold / and @.
          Pattern.compile("(://[^\\s:/@]{0,200}+:)\\S{1,1000}(?=@)"),
          Pattern.compile(
              "(?i)([?&;]\\s?\\w{0,20}" + NAME + "\\s?=)(?:\\{(?:[^}]|}}){0,500}+}|[^\\s&;\"']++)"),
          Pattern.compile(
              "(?i)((?:identified(?:\\s+with\\s+\\w+)?\\s+(?:by|as)|password\\s*[=(]?)\\s*[EN]?')(?:[^']|''){0,1000}+"),
          Pattern.compile("(?i)(\"" + NAME + "\"\\s*:\\s*\")(?:[^\"\\\\]|\\\\.){0,1000}+"),
          Pattern.compile("(?i)(authorization:?\\s*(?:basic|bearer|apikey)\\s+)\\S++"));

  private final Secrets secrets;

  public Redactor(Secrets secrets) {
    this.secrets = secrets;
  }

  public String redact(String text) {
    String masked = secrets.mask(text);
    for (Pattern place : PLACES) {
      masked = place.matcher(masked).replaceAll(KEEP_FIRST);
    }
    return masked;
  }
}
