package mcpdb.validation.mask;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.catalog.TableName;

/**
 * A table or view as the catalog has it now.
 *
 * @param query the SELECT that gives its rows, if it is a view or holds copies
 * @param scope for the names in that query
 * @param stored whether its rows were computed earlier, so that a read of it reaches none of its
 *     query's functions
 * @param relatives tables that share rows and column names with it, as partitions do
 * @param opaque whether it may show other tables' data in a way that cannot be followed
 */
public record Relation(
    TableName name,
    List<Field> columns,
    Optional<String> query,
    String scope,
    boolean stored,
    List<TableName> relatives,
    boolean opaque) {
  /**
   * One of its columns.
   *
   * @param expression from which it is generated, or empty
   * @param inStar whether {@code *} includes it
   */
  public record Field(String name, String expression, boolean inStar, boolean key) {}

  boolean has(String column) {
    return columns.stream().anyMatch(field -> field.name().equalsIgnoreCase(column));
  }
}
