package mcpdb.calllog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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
  private static final Pattern READS_VALUE =
      Pattern.compile("M?GET|GETRANGE|SUBSTR|DUMP|LRANGE|LINDEX|SMEMBERS|SRANDMEMBER|JSON\\.GET");
  private static final Set<String> TAKE_NO_PROSE =
      Set.of("ACL", "CONFIG", "HELLO", "MIGRATE", "SENTINEL");
  private final List<String> before = new ArrayList<>();
  private final Consumer<String> found;
  private final Map<String, Object> masked;

  LoginCommands(Map<String, Object> arguments, Consumer<String> found) {
    this.found = found;
    this.masked = new LinkedHashMap<>(arguments);
    masked.computeIfPresent(
        "command",
        (name, value) ->
            value instanceof String line && !line.startsWith("[") ? maskLine(line) : mask(value));
    masked.computeIfPresent("args", (name, value) -> mask(value));
  }

  /** The arguments, with {@code command} and {@code args} masked. */
  Map<String, Object> masked() {
    return masked;
  }

  /** The value of a key that is named like a credential comes back on lines that do not name it. */
  String maskReply(String block) {
    if (!READS_VALUE.matcher(word(0)).matches() || !block.contains("\n\n")) {
      return block;
    }
    String[] lines = block.split("\n", -1);
    for (int i = 0; !lines[i].isEmpty(); i++) {
      if (lines[i].startsWith("\"")
          && CredentialNames.namesSecret(given(word(0).equals("MGET") ? i + 1 : 1))) {
        lines[i] = Json.write(Secrets.MASK);
      }
    }
    return String.join("\n", lines);
  }

  private Object mask(Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .map(
              word ->
                  word instanceof String text
                      ? maskWord(text, list.size() == 1)
                      : take(Json.text(word)) ? Secrets.MASK : word)
          .toList();
    }
    if (value instanceof String text && text.strip().startsWith("[")) {
      try {
        Object list = Json.list(Json.parse(text));
        Object changed = mask(list);
        return changed.equals(list) ? text : Json.write(changed);
      } catch (Json.MalformedException e) {
        // It is a word like any other.
      }
    }
    return value instanceof String text
        ? maskWord(text, true)
        : take(Json.text(value)) ? Secrets.MASK : value;
  }

  /** What is sent as one word may have been meant as the rest of the line. */
  private String maskWord(String word, boolean alone) {
    if (!isSecret(word)
        && !word.isBlank()
        && !READS_VALUE.matcher(word(0)).matches()
        && (alone || TAKE_NO_PROSE.contains(word(0)))) {
      return maskLine(word);
    }
    return take(word) ? Secrets.MASK : word;
  }

  private String maskLine(String line) {
    return WORD.matcher(line)
        .replaceAll(
            word -> take(word.group().replaceAll("^['\"]|['\"]$", "")) ? Secrets.MASK : "$0");
  }

  /** Takes the next word, and says whether it is a secret. */
  private boolean take(String word) {
    boolean secret = isSecret(word);
    if (secret) {
      found.accept(word(0).equals("ACL") ? word.substring(1) : word);
    }
    before.add(secret ? "" : word);
    return secret;
  }

  private boolean isSecret(String word) {
    int position = before.size();
    return switch (word(0)) {
      case "AUTH" -> true;
      case "HELLO" -> word(position - 2).equals("AUTH");
      case "MIGRATE" -> word(position - 1).equals("AUTH") || word(position - 2).equals("AUTH2");
      case "ACL" -> position > 2 && word.matches("(?s)[<>#!].+");
      case "SETEX", "PSETEX" -> position == 3 && CredentialNames.namesSecret(given(1));
      default ->
          position > 1
              && TAKES_PAIRS.matcher(word(0) + " " + word(1)).matches()
              && (CredentialNames.namesSecret(given(position - 1))
                  || word(position - 1).endsWith("-PASS"));
    };
  }

  private String word(int position) {
    return given(position).toUpperCase(Locale.ROOT);
  }

  private String given(int position) {
    return position >= 0 && position < before.size() ? before.get(position) : "";
  }
}
