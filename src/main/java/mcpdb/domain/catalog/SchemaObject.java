package mcpdb.domain.catalog;

import java.util.function.UnaryOperator;

/**
 * Something in a schema that is no table: a routine, sequence, type or extension. Texts that do not
 * apply are empty.
 *
 * @param kind in the engine's terms, in lower case
 * @param arguments a routine's, without parentheses
 * @param summary one line, such as a routine's result or a type's fields
 * @param definition a routine's source
 */
public record SchemaObject(
    TableName name,
    String kind,
    String arguments,
    String summary,
    String comment,
    String definition) {
  public boolean isRoutine() {
    return kind.equals("function") || kind.equals("procedure") || kind.equals("aggregate");
  }

  public SchemaObject mapTexts(UnaryOperator<String> change) {
    return new SchemaObject(
        name,
        kind,
        change.apply(arguments),
        change.apply(summary),
        comment,
        change.apply(definition));
  }
}
