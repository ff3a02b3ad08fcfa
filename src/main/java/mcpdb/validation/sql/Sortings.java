package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.plan.NewIndex.Lookup;
import mcpdb.domain.plan.QueryShape.Order;
import mcpdb.domain.plan.QueryShape.Sorting;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Reads the order in which a SELECT wants its rows. */
record Sortings(PlainSelect select, SelectScope scope, Wording wording) {
  private static final Map<String, Lookup> DISTANCES =
      Map.of(
          "<->",
          Lookup.EUCLIDEAN,
          "<=>",
          Lookup.COSINE,
          "<#>",
          Lookup.INNER_PRODUCT,
          "vec_distance_euclidean",
          Lookup.EUCLIDEAN,
          "vec_distance_cosine",
          Lookup.COSINE);

  static boolean isLimited(Select select) {
    return select.getLimit() != null
        || select.getFetch() != null
        || (select instanceof PlainSelect plain && plain.getTop() != null);
  }

  /** Its offset; 0 unless that is a number. */
  static long skipped(Select select, Wording wording) {
    Expression offset =
        select.getOffset() != null
            ? select.getOffset().getOffset()
            : select.getLimit() != null ? select.getLimit().getOffset() : null;
    String rows = offset == null ? "" : wording.value(offset).text();
    return rows.matches("\\d{1,18}") ? Long.parseLong(rows) : 0;
  }

  /** Empty if no index could give that order. */
  Optional<Sorting> read() {
    if (select.getGroupBy() != null) {
      return Optional.empty();
    }
    if (select.getOrderByElements() == null) {
      return extreme();
    }
    List<Order> keys = new ArrayList<>();
    for (OrderByElement element : select.getOrderByElements()) {
      Optional<Order> key = key(resolve(element.getExpression()), !element.isAsc());
      if (key.isEmpty()) {
        return Optional.empty();
      }
      Order found = key.get();
      boolean nullsLowest =
          element.getNullOrdering()
              == (element.isAsc()
                  ? OrderByElement.NullOrdering.NULLS_FIRST
                  : OrderByElement.NullOrdering.NULLS_LAST);
      keys.add(
          new Order(
              found.scope(),
              found.column(),
              found.descending(),
              found.lookup(),
              !nullsLowest ? "" : element.isAsc() ? "first" : "last"));
    }
    return Optional.of(new Sorting(keys, isLimited(select)));
  }

  /** A lone MIN or MAX wants the first row in its column's order. */
  private Optional<Sorting> extreme() {
    return select.getSelectItems().size() == 1
            && select.getSelectItem(0).getExpression() instanceof Function call
            && call.getName().matches("min|max")
            && call.getParameters() != null
            && call.getParameters().get(0) instanceof Column column
        ? Optional.of(new Sorting(List.of(order(column, false, Lookup.ORDER)), true))
        : Optional.empty();
  }

  /** What an alias or a position in the select list stands for. */
  private Expression resolve(Expression key) {
    String position = wording.value(key).text();
    for (int i = 0; i < select.getSelectItems().size(); i++) {
      SelectItem<?> item = select.getSelectItem(i);
      // A star stands for any number of columns.
      position = item.getExpression() instanceof AllColumns ? "" : position;
      if (position.equals(String.valueOf(i + 1))
          || (key instanceof Column name
              && name.getTable() == null
              && item.getAlias() != null
              && item.getAlias().getUnquotedName().equals(name.getUnquotedColumnName()))) {
        return item.getExpression();
      }
    }
    return key;
  }

  private Optional<Order> key(Expression key, boolean descending) {
    if (key instanceof Column column) {
      return Optional.of(order(column, descending, Lookup.ORDER));
    }
    if (key instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      return key(list.get(0), descending);
    }
    if (key instanceof Subtraction similarity) {
      // The same order as the distance itself, but no index is used for it.
      return key(similarity.getRightExpression(), true)
          .filter(inner -> descending && inner.lookup().isDistance());
    }
    if (key instanceof BinaryExpression operator) {
      return distance(
          operator.getStringExpression(),
          List.of(operator.getLeftExpression(), operator.getRightExpression()),
          descending);
    }
    return key instanceof Function call && call.getParameters() != null
        ? distance(call.getName(), call.getParameters(), descending)
        : Optional.empty();
  }

  private Optional<Order> distance(
      String operator, List<? extends Expression> operands, boolean descending) {
    return Optional.ofNullable(DISTANCES.get(operator))
        .flatMap(
            metric ->
                operands.stream()
                    .filter(Column.class::isInstance)
                    .findFirst()
                    .map(column -> order((Column) column, descending, metric)));
  }

  private Order order(Column column, boolean descending, Lookup lookup) {
    return new Order(scope.tables(column), column.getUnquotedColumnName(), descending, lookup);
  }
}
