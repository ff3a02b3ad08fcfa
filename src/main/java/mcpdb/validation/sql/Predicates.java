package mcpdb.validation.sql;

import static mcpdb.validation.sql.ExpressionParts.columns;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Place;
import mcpdb.domain.plan.QueryShape.Use;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;

/**
 * Reads one comparison or other test as conditions on its columns.
 *
 * @param join the number for the two sides, if it is a join
 */
record Predicates(SelectScope scope, Wording wording, int join) {
  private static final Set<String> CONTAINING = Set.of("@>", "&&", "?", "?|", "?&", "@@");

  Stream<Condition> read(Expression test) {
    if (test instanceof BinaryExpression binary
        && CONTAINING.contains(binary.getStringExpression())) {
      return filter(binary.getLeftExpression(), Use.CONTAINS, binary.getRightExpression(), test);
    }
    if (test instanceof ComparisonOperator comparison
        && comparison.getStringExpression().matches("[<>]|[<>]?=|<=>")) {
      return comparison(comparison);
    }
    if (test instanceof Between between && !between.isNot()) {
      return filter(
          between.getLeftExpression(), Use.RANGE, between.getBetweenExpressionStart(), test);
    }
    if (test instanceof InExpression in && !in.isNot()) {
      return filter(in.getLeftExpression(), Use.EQUALITY, first(in.getRightExpression()), test);
    }
    if (test instanceof IsNullExpression isNull && !isNull.isNot()) {
      return operand(isNull.getLeftExpression(), Use.EQUALITY, test, test).stream();
    }
    if (test instanceof LikeExpression like
        && !like.isNot()
        && like.getLikeKeyWord().name().endsWith("LIKE")) {
      return filter(like.getLeftExpression(), use(like), like.getRightExpression(), test);
    }
    return Stream.empty();
  }

  private Use use(LikeExpression like) {
    Token pattern = wording.value(like.getRightExpression());
    if (pattern.type() != Token.Type.STRING) {
      return Use.ANY_PATTERN;
    }
    return pattern.text().matches("(?s)[%_].*")
        ? Use.LEADING_WILDCARD
        : like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE ? Use.PATTERN : Use.ANY_PATTERN;
  }

  private static Expression first(Expression values) {
    return values instanceof ExpressionList<?> list && !list.isEmpty() ? list.get(0) : values;
  }

  private Stream<Condition> comparison(ComparisonOperator comparison) {
    Expression left = comparison.getLeftExpression();
    Expression right = comparison.getRightExpression();
    boolean equality = comparison.getStringExpression().matches("=|<=>");
    if (columns(left).isEmpty() || columns(right).isEmpty()) {
      Use use = equality ? Use.EQUALITY : Use.RANGE;
      // Rows are compared by their first columns first, as in paging by key.
      return Stream.concat(
          filter(equality ? left : first(left), use, right, comparison),
          filter(right, use, left, comparison));
    }
    return equality
        ? Stream.concat(
            operand(left, Use.JOIN, right, comparison).stream(),
            operand(right, Use.JOIN, left, comparison).stream())
        : Stream.empty();
  }

  private Stream<Condition> filter(Expression side, Use use, Expression other, Expression whole) {
    return columns(other).isEmpty() ? operand(side, use, other, whole).stream() : Stream.empty();
  }

  /** Empty unless the side holds exactly one column. */
  Optional<Condition> operand(Expression side, Use use, Expression other, Expression whole) {
    if (side instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      return operand(list.get(0), use, other, whole);
    }
    List<Column> columns = columns(side);
    if (columns.size() != 1) {
      return Optional.empty();
    }
    Column column = columns.get(0);
    Use actual =
        side instanceof Column ? use : side instanceof CastExpression ? Use.CAST : Use.FUNCTION;
    return Optional.of(
        new Condition(
            scope.relation(column),
            column.getUnquotedColumnName(),
            actual,
            wording.value(other).type() == Token.Type.NUMBER,
            wording.of(whole),
            new Place(scope.tables(column), use == Use.JOIN ? join : 0),
            side instanceof Column
                ? Optional.empty()
                : Optional.of(wording.around(column, side, use))));
  }
}
