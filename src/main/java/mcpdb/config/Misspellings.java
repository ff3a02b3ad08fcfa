package mcpdb.config;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the variables that are a slip of the hand away from a setting. */
final class Misspellings {
  /** In a shorter name, another letter makes another word, such as {@code DB_SSL}. */
  private static final int LONG_NAME = 9;

  private Misspellings() {}

  /** Tells {@code unused} of each one whose setting is not set too. */
  static void report(Variables variables, Map<String, String> unused) {
    for (String name : variables.names()) {
      meant(name)
          .filter(
              right -> variables.has(name) && !variables.has(right) && !MaskReader.holdsRules(name))
          .ifPresent(
              right ->
                  unused.putIfAbsent(
                      right, name + " is not a setting, and is not used. Closest: " + right + "."));
    }
  }

  /** The right spelling, with the name of a profile if the variable ends in one. */
  static Optional<String> meant(String name) {
    if (!name.regionMatches(true, 0, "DB", 0, 2)) {
      return Optional.empty();
    }
    return IntStream.iterate(name.length(), end -> end > 2, end -> name.lastIndexOf('_', end - 1))
        .mapToObj(end -> name.substring(0, end))
        .takeWhile(start -> !EnvironmentConfigLoader.NAMES.contains(start))
        .flatMap(
            start ->
                EnvironmentConfigLoader.NAMES.stream()
                    .filter(setting -> isSlip(start.toUpperCase(Locale.ROOT), setting))
                    .map(setting -> setting + name.substring(start.length())))
        .findFirst();
  }

  private static boolean isSlip(String typed, String setting) {
    if (setting.equals(typed + "_MS")
        || (setting.equals("DB_PASSWORD") && typed.matches("DB_(PASS(WD)?|PWD)"))) {
      return true;
    }
    return Math.abs(typed.length() - setting.length()) <= 1
        && (typed.length() != setting.length()
            || setting.length() >= LONG_NAME
            || Arrays.equals(typed.chars().sorted().toArray(), setting.chars().sorted().toArray()))
        && new DamerauLevenshteinDistance(1).apply(typed, setting) >= 0;
  }
}
