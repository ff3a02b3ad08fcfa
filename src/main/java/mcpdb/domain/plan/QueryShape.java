package mcpdb.domain.plan;

import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.TableName;

/**
 * What a query asks of its tables, as far as an index can serve it.
 *
 * @param tables by alias, or by name where there is no alias; see {@link #REPEAT}
 * @param conditions those that must all hold, and the {@link Use#ALTERNATIVE}s
 * @param limited whether only the first rows are wanted
 */
public record QueryShape(
    Map<String, TableName> tables, List<Condition> conditions, List<Order> order, boolean limited) {
  public static final QueryShape UNKNOWN = new QueryShape(Map.of(), List.of(), List.of(), false);

  /** Follows an alias, with a number, in the key of each later table that has the same one. */
  public static final String REPEAT = "#";

  /** How a condition uses its column. */
  public enum Use {
    EQUALITY,
    RANGE,
    JOIN,
    FUNCTION,
    CAST,
    LEADING_WILDCARD,
    /** A LIKE that is anchored at its start. */
    PATTERN,
    /**
     * One branch of an OR over several columns of one table, each of which an index could serve.
     */
    ALTERNATIVE
  }

  /**
   * A condition on one column.
   *
   * @param relation a key of {@code tables}, or empty where the query does not say
   * @param numeric whether the column is compared with a number
   * @param text the condition, as evidence
   */
  public record Condition(String relation, String column, Use use, boolean numeric, String text) {}

  /** One sort key; {@code relation} is as in a condition. */
  public record Order(String relation, String column, boolean descending) {}
}
