package mcpdb.domain.catalog;

import java.util.function.UnaryOperator;

/** A table's name. The schema is empty in the default schema, and on engines without schemas. */
public record TableName(String schema, String name) implements Comparable<TableName> {
  public static TableName of(String name) {
    return new TableName("", name);
  }

  /** The name as a statement needs it, each part quoted by {@code quote}. */
  public String render(UnaryOperator<String> quote) {
    return schema.isEmpty() ? quote.apply(name) : quote.apply(schema) + "." + quote.apply(name);
  }

  @Override
  public int compareTo(TableName other) {
    int bySchema = schema.compareTo(other.schema);
    return bySchema != 0 ? bySchema : name.compareTo(other.name);
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
