package mcpdb.domain.catalog;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A column, or a dotted field of a document. Texts that do not apply are empty.
 *
 * @param type the engine's full type, with length and precision
 * @param extra identity, auto-increment, generation or collation; for a sampled field, how often it
 *     is present
 * @param traits known only where the table was asked for by name
 */
public record Column(
    String name,
    String type,
    boolean nullable,
    String defaultValue,
    String extra,
    String comment,
    List<String> enumLabels,
    Set<Trait> traits) {
  private static final Pattern ENUM_TYPE = Pattern.compile("(?i)(?:^|\\()(?:enum\\d*|set)\\(");
  private static final Pattern LABEL = Pattern.compile("'((?:[^'\\\\]++|''|\\\\.)*+)'");

  /** What matters to a read of the column. */
  public enum Trait {
    /** The account may not select it. */
    UNREADABLE,
    /** The engine cannot sort its type. */
    UNORDERED,
    /** A sample leaves it out, as {@code SELECT *} does an invisible column. */
    OMITTED
  }

  public Column(
      String name,
      String type,
      boolean nullable,
      String defaultValue,
      String extra,
      String comment,
      List<String> enumLabels) {
    this(name, type, nullable, defaultValue, extra, comment, enumLabels, Set.of());
  }

  public static Column field(String name, String type, String extra) {
    return new Column(name, type, true, "", extra, "", List.of());
  }

  public Column withTexts(String newExtra, String newComment) {
    return newExtra.equals(extra) && newComment.equals(comment)
        ? this
        : new Column(name, type, nullable, defaultValue, newExtra, newComment, enumLabels, traits);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public Column with(Trait trait, boolean holds) {
    return is(trait) == holds
        ? this
        : new Column(
            name,
            type,
            nullable,
            defaultValue,
            extra,
            comment,
            enumLabels,
            Arrays.stream(Trait.values())
                .filter(each -> each == trait ? holds : is(each))
                .collect(Collectors.toUnmodifiableSet()));
  }

  /** The labels of an enum, which some engines give only as part of the type. */
  public List<String> labels() {
    return enumLabels.isEmpty() ? labelsIn(type) : enumLabels;
  }

  public static List<String> labelsIn(String type) {
    return type.indexOf('\'') >= 0 && ENUM_TYPE.matcher(type).find()
        ? LABEL.matcher(type).results().map(label -> label.group(1).replace("''", "'")).toList()
        : List.of();
  }
}
