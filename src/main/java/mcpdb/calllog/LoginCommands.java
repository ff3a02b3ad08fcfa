package mcpdb.calllog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;

/**
 * Masks the passwords among the words of a Redis command, which stand in its line and then in its
 * list of arguments.
 */
final class LoginCommands {
  private static final Pattern WORD =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"?|'(?:[^'\\\\]|\\\\.)*+'?|\\S++");
  private static final Pattern TAKES_PAIRS =
      Pattern.compile("CONFIG SET|(?:SENTINEL|MODULE|H?M?SET\\w*|XADD) .*");
  private final List<String> before = new ArrayList<>();

  private LoginCommands() {}

  /** The arguments, with {@code command} and {@code args} masked. */
  static Map<String, Object> mask(Map<String, Object> arguments) {
    LoginCommands words = new LoginCommands();
    Map<String, Object> masked = new LinkedHashMap<>(arguments);
    for (String name : List.of("command", "args")) {
      masked.computeIfPresent(name, (key, value) -> words.mask(value, name.equals("command")));
    }
    return masked;
  }

  private Object mask(Object value, boolean line) {
    if (value instanceof List<?> list) {
      return list.stream().map(word -> isSecret(Json.text(word)) ? Secrets.MASK : word).toList();
    }
    if (value instanceof String text && text.startsWith("[")) {
      try {
        Object list = Json.list(Json.parse(text));
        Object masked = mask(list, false);
        return masked.equals(list) ? text : Json.write(masked);
      } catch (Json.MalformedException e) {
        // It is a word like any other.
      }
    }
    if (line && value instanceof String text) {
      return WORD.matcher(text)
          .replaceAll(
              word -> isSecret(word.group().replaceAll("^['\"]|['\"]$", "")) ? Secrets.MASK : "$0");
    }
    return isSecret(Json.text(value)) ? Secrets.MASK : value;
  }

  /** Takes the next word. */
  private boolean isSecret(String word) {
    int position = before.size();
    String name = word(0) + " " + word(1);
    boolean secret =
        switch (word(0)) {
          case "AUTH" -> true;
          case "HELLO" -> word(position - 2).equals("AUTH");
          case "MIGRATE" -> word(position - 1).equals("AUTH") || word(position - 2).equals("AUTH2");
          case "ACL" -> position > 2 && word.matches("(?s)[<>#!].+");
          default ->
              position > 1
                  && TAKES_PAIRS.matcher(name).matches()
                  && (CredentialNames.namesSecret(word(position - 1))
                      || word(position - 1).endsWith("-PASS"));
        };
    before.add(secret ? "" : word.toUpperCase(Locale.ROOT));
    return secret;
  }

  private String word(int position) {
    return position >= 0 && position < before.size() ? before.get(position) : "";
  }
}
