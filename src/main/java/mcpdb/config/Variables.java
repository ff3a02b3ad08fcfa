package mcpdb.config;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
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

  private final Optional<FoundFile> found;

  Variables(Map<String, String> values) {
    this(values, Optional.empty());
  }

  Variables(Map<String, String> values, Optional<FoundFile> found) {
    this.values = values;
    this.found = found;
  }

  /** The file that some of them came from, if nobody named it. */
  Optional<FoundFile> found() {
    return found;
  }

  Map<String, String> all() {
    return Collections.unmodifiableMap(values);
  }

  /** The variable that is set and gives {@code setting} for this profile alone. */
  Optional<String> nameFor(String setting, String profile) {
    return names().stream()
        .filter(this::has)
        .filter(name -> MaskReader.isSettingOf(name, setting, profile))
        .findFirst();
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
    return has(name) ? Optional.of(path(name, text(name))) : Optional.empty();
  }

  /** A path that is the setting's value, or a part of it. */
  Path path(String name, String text) {
    Path path = UserPaths.resolve(text);
    return sourceOf(name).map(file -> file.confine(name, path)).orElse(path);
  }

  /** Masking rules that are the setting's value, or a part of it. */
  String maskRules(String name, String text) {
    sourceOf(name)
        .filter(file -> MaskReader.lifts(name, text))
        .ifPresent(
            file -> {
              throw file.refusal("the mask none in " + name + " would show secret columns");
            });
    return text;
  }

  private Optional<FoundFile> sourceOf(String name) {
    return found.filter(file -> file.names().contains(name));
  }

  /** Split at commas. */
  List<String> list(String name) {
    return Arrays.stream(text(name).split(",", -1))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }

  /** These, and a file's where these are unset. {@code foundAt} is its path if nobody named it. */
  Variables over(Map<String, String> written, Optional<Path> foundAt) {
    Map<String, String> merged = new LinkedHashMap<>(written);
    Set<String> fromFile = new HashSet<>(written.keySet());
    for (String name : names()) {
      if (has(name) || !written.containsKey(name)) {
        merged.put(name, raw(name));
        fromFile.remove(name);
      }
    }
    return new Variables(merged, foundAt.map(path -> new FoundFile(path, fromFile)));
  }
}
