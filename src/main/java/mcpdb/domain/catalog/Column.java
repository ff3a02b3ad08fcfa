package mcpdb.domain.catalog;

import java.util.List;

/**
 * A column, or a dotted field of a document. Texts that do not apply are empty.
 *
 * @param type the engine's full type, with length and precision
 * @param extra identity, auto-increment or generation; for a sampled field, how often it is present
 */
public record Column(
    String name,
    String type,
    boolean nullable,
    String defaultValue,
    String extra,
    String comment,
    List<String> enumLabels) {

  public static Column field(String name, String type, String extra) {
    return new Column(name, type, true, "", extra, "", List.of());
  }

  public Column withTexts(String newExtra, String newComment) {
    return new Column(name, type, nullable, defaultValue, newExtra, newComment, enumLabels);
  }
}
