package mcpdb.domain.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.TableName;

/**
 * What a query asks of its tables, as far as an index can serve it.
 *
 * @param tables by alias, or by name where there is no alias; see {@link #REPEAT}
 * @param conditions those that must all hold, and the {@link Use#ALTERNATIVE}s
 * @param order the sort keys of each SELECT that an index could put in order
 * @param limited whether only the first rows of the whole are wanted
 * @param nesting for the tables that are not {@link Nesting#OUTERMOST}
 * @param skipped the rows that its largest offset passes over
 * @param collation the one under which the whole query compares text
 */
public record QueryShape(
    Map<String, TableName> tables,
    List<Condition> conditions,
    List<Sorting> order,
    boolean limited,
    Map<String, Nesting> nesting,
    long skipped,
    NewIndex.Collation collation) {
  public static final QueryShape UNKNOWN = new QueryShape(Map.of(), List.of(), List.of(), false);

  /** Follows an alias, with a number, in the key of each later table that has the same one. */
  public static final String REPEAT = "#";

  /** Stands for the column in the template of a {@link Wrapping}. */
  public static final String COLUMN = "__column__";

  public QueryShape(
      Map<String, TableName> tables,
      List<Condition> conditions,
      List<Sorting> order,
      boolean limited) {
    this(tables, conditions, order, limited, Map.of(), 0, NewIndex.Collation.DEFAULT);
  }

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
    /** A pattern that ignores letter case, or whose text is not known. */
    ANY_PATTERN,
    /** A test for an element, a key or a word. */
    CONTAINS,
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
   * @param wrapping present for a function or cast in SQL
   */
  public record Condition(
      String relation,
      String column,
      Use use,
      boolean numeric,
      String text,
      Place place,
      Optional<Wrapping> wrapping) {
    public Condition(String relation, String column, Use use, boolean numeric, String text) {
      this(relation, column, use, numeric, text, new Place(List.of(relation), 0), Optional.empty());
    }

    /** How it uses the column, or else the expression around that. */
    public Use valueUse() {
      return wrapping.map(Wrapping::use).orElse(use);
    }

    /** That of its wrapping; empty for the bare column. */
    public String template() {
      return wrapping.map(Wrapping::template).orElse("");
    }

    public boolean isNullTest() {
      return text.endsWith(" IS NULL");
    }

    /** Whether it is SQL's test against several values. */
    public boolean isList() {
      return text.matches("(?is).* IN \\(.*,.*|.*= ANY\\b.*");
    }

    public boolean isBetween() {
      return text.contains(" BETWEEN ");
    }

    public Condition as(Use other) {
      return new Condition(relation, column, other, numeric, text, place, wrapping);
    }

    public Condition at(Place other) {
      return new Condition(relation, column, use, numeric, text, other, wrapping);
    }
  }

  /**
   * Where a condition stands.
   *
   * @param scope the keys of the tables whose column it may be, nearest first
   * @param join a number that the two sides of a join share
   */
  public record Place(List<String> scope, int join) {}

  /**
   * The expression around a column.
   *
   * @param template its text, with {@link #COLUMN}
   * @param use how the condition uses its value
   * @param indexable whether it is made of constants and of functions that always give the same
   *     result
   */
  public record Wrapping(String template, Use use, boolean indexable) {}

  /** One ORDER BY, and whether only its first rows are wanted. */
  public record Sorting(List<Order> keys, boolean limited) {}

  /**
   * One sort key: a column, or its distance from a value. {@code scope} is as in a {@link Place},
   * and {@code nulls} as in a {@link NewIndex.Key}.
   */
  public record Order(
      List<String> scope, String column, boolean descending, NewIndex.Lookup lookup, String nulls) {
    public Order(List<String> scope, String column, boolean descending, NewIndex.Lookup lookup) {
      this(scope, column, descending, lookup, "");
    }
  }

  /**
   * How a table depends on the others.
   *
   * @param level its rows can be looked up from the tables of this level or a lower one. An outer
   *     join and a subquery that is no semi-join each start a new level.
   * @param perRow whether it is in a subquery that runs for each row, if that is correlated
   */
  public record Nesting(int level, boolean perRow) {
    public static final Nesting OUTERMOST = new Nesting(0, false);
  }
}
