package mcpdb.schema;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Schemas that differ from a base in one property. A file holds schemas apart by empty lines, with
 * a statement on each line. In {@code {{a|b|c}}} the first choice is the base's, and each other
 * gives a variation. A choice that ends in {@code ~words} is one that a comparison may name by
 * those words as not compared.
 */
final class Variations {
  private static final Pattern CHOICES = Pattern.compile("\\{\\{(.*?)}}");

  /** {@code excuse} is empty if the change must be reported. */
  record Variation(String change, String excuse, List<String> statements) {}

  record Family(List<String> base, List<Variation> variations) {}

  private Variations() {}

  static List<Family> read(String... files) throws IOException {
    List<Family> families = new ArrayList<>();
    for (String file : files) {
      for (String template :
          Files.readString(Path.of("src/test/resources/variations", file + ".txt"))
              .split("\n\n", -1)) {
        families.add(family(template));
      }
    }
    return families;
  }

  private static Family family(String template) {
    List<Variation> variations = new ArrayList<>();
    CHOICES
        .matcher(template)
        .results()
        .forEach(
            slot -> {
              String[] choices = slot.group(1).split("\\|", -1);
              for (int i = 1; i < choices.length; i++) {
                String[] parts = (choices[i] + "~").split("~", -1);
                variations.add(
                    new Variation(
                        "[" + choices[0] + "] to [" + parts[0] + "]",
                        parts[1],
                        statements(
                            template.substring(0, slot.start())
                                + parts[0]
                                + template.substring(slot.end()))));
              }
            });
    return new Family(statements(template), variations);
  }

  private static List<String> statements(String template) {
    return CHOICES
        .matcher(template)
        .replaceAll(slot -> Matcher.quoteReplacement(slot.group(1).split("\\|", -1)[0]))
        .lines()
        .filter(line -> !line.isBlank())
        .toList();
  }
}
