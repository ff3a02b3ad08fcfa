package mcpdb.config;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.UserPaths;

/**
 * The settings by name, with their values read as the types that they stand for. A blank value is
 * an unset one.
 */
final class Variables {
  private final Map<String, String> values;

  Variables(Map<String, String> values) {
    this.values = values;
  }

  Set<String> names() {
    return values.keySet();
  }

  /** Exactly as given, since a password may end in a space. */
  String raw(String name) {
    return values.getOrDefault(name, "");
  }

  String text(String name) {
    return raw(name).strip();
  }

  boolean has(String name) {
    return !text(name).isEmpty();
  }

  int number(String name, int fallback, int least, int most) {
    return has(name) ? wholeNumber(name, text(name), least, most) : fallback;
  }

  static int wholeNumber(String name, String text, int least, int most) {
    if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
      throw ToolException.invalid(
          name
              + " must be a whole number from "
              + least
              + " to "
              + most
              + ", without a unit or separators.");
    }
    return Integer.parseInt(text);
  }

  boolean flag(String name) {
    return switch (text(name).toLowerCase(Locale.ROOT)) {
      case "", "0", "false", "no", "off" -> false;
      case "1", "true", "yes", "on", "stderr" -> true;
      default -> throw ToolException.invalid(name + " must be true or false.");
    };
  }

  Optional<Path> path(String name) {
    return has(name) ? Optional.of(UserPaths.resolve(text(name))) : Optional.empty();
  }

  /** Split at commas. */
  List<String> list(String name) {
    return Arrays.stream(text(name).split(",", -1))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }
}
