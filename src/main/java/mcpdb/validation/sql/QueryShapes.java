package mcpdb.validation.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.QueryShape;
import mcpdb.domain.QueryShape.Condition;
import mcpdb.domain.QueryShape.Use;
import mcpdb.domain.TableName;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.NotEqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** Reads from a statement's tree what it asks of its tables. */
public final class QueryShapes {
  private final Map<String, TableName> tables = new LinkedHashMap<>();
  private final List<Condition> conditions = new ArrayList<>();

  private QueryShapes() {}

  /** {@link QueryShape#UNKNOWN} where JSqlParser cannot read the statement. */
  public static QueryShape of(SqlStatement statement) {
    return SqlParsing.parse(SqlParsing.outline(statement.tokens()))
        .filter(parsed -> parsed.size() == 1 && parsed.get(0) instanceof Select)
        .map(parsed -> new QueryShapes().shape((Select) parsed.get(0)))
        .orElse(QueryShape.UNKNOWN);
  }

  /** Every name and qualified name among the tokens; some of them are the statement's tables. */
  public static Set<TableName> names(List<Token> tokens) {
    Set<TableName> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token before = Token.at(tokens, i - 1);
      if (tokens.get(i).isName()) {
        names.add(
            new TableName(
                before.is(".") ? Token.at(tokens, i - 2).text() : "", tokens.get(i).text()));
      }
    }
    return names;
  }

  private QueryShape shape(Select select) {
    source(select);
    List<QueryShape.Order> order = new ArrayList<>();
    if (select instanceof PlainSelect plain && plain.getGroupBy() == null) {
      for (OrderByElement element : orEmpty(select.getOrderByElements())) {
        if (!(element.getExpression() instanceof Column column)) {
          order.clear();
          break;
        }
        order.add(
            new QueryShape.Order(
                relation(column, ""), column.getUnquotedColumnName(), !element.isAsc()));
      }
    }
    boolean limited =
        select.getLimit() != null
            || select.getFetch() != null
            || (select instanceof PlainSelect plain && plain.getTop() != null);
    return new QueryShape(tables, conditions, order, limited);
  }

  /** Records a table or descends into a subquery. Returns the table's key, or empty. */
  private String source(@Nullable Object item) {
    if (item instanceof Table table) {
      String key =
          table.getAlias() == null ? table.getUnquotedName() : table.getAlias().getUnquotedName();
      tables.put(
          key,
          new TableName(
              requireNonNullElse(table.getUnquotedSchemaName(), ""), table.getUnquotedName()));
      return key;
    }
    if (item instanceof Select select) {
      orEmpty(select.getWithItemsList()).forEach(with -> source(with.getParenthesedStatement()));
    }
    if (item instanceof ParenthesedSelect inner) {
      source(inner.getSelect());
    } else if (item instanceof SetOperationList set) {
      set.getSelects().forEach(this::source);
    } else if (item instanceof PlainSelect plain) {
      String first = source(plain.getFromItem());
      List<Join> joins = orEmpty(plain.getJoins());
      for (Join join : joins) {
        source(join.getFromItem());
        join.getOnExpressions().forEach(on -> condition(on, ""));
      }
      condition(plain.getWhere(), joins.isEmpty() ? first : "");
    }
    return "";
  }

  /** {@code only} is the one table in scope, or empty. */
  private void condition(@Nullable Expression expression, String only) {
    if (expression instanceof AndExpression and) {
      condition(and.getLeftExpression(), only);
      condition(and.getRightExpression(), only);
    } else if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      condition(list.get(0), only);
    } else if (expression instanceof OrExpression or) {
      alternatives(or, only);
    } else if (expression instanceof ComparisonOperator comparison
        && !(comparison instanceof NotEqualsTo)) {
      comparison(comparison, only);
    } else if (expression instanceof Between between && !between.isNot()) {
      operand(
          between.getLeftExpression(),
          Use.RANGE,
          between.getBetweenExpressionStart(),
          between,
          only);
    } else if (expression instanceof InExpression in && !in.isNot()) {
      Expression values = in.getRightExpression();
      operand(
          in.getLeftExpression(),
          values instanceof Select ? Use.JOIN : Use.EQUALITY,
          values,
          in,
          only);
      source(values);
    } else if (expression instanceof IsNullExpression isNull && !isNull.isNot()) {
      operand(isNull.getLeftExpression(), Use.EQUALITY, isNull, isNull, only);
    } else if (expression instanceof LikeExpression like
        && !like.isNot()
        && like.getRightExpression() instanceof StringValue pattern
        && pattern.getValue().startsWith("%")) {
      operand(like.getLeftExpression(), Use.LEADING_WILDCARD, pattern, like, only);
    } else if (expression instanceof ExistsExpression exists) {
      source(exists.getRightExpression());
    }
  }

  /** {@code a = 1 OR a = 2} counts as one equality; any other OR as nothing. */
  private void alternatives(OrExpression or, String only) {
    int mark = conditions.size();
    condition(or.getLeftExpression(), only);
    condition(or.getRightExpression(), only);
    List<Condition> found = conditions.subList(mark, conditions.size());
    boolean same =
        found.size() == 2
            && found.get(0).column().equals(found.get(1).column())
            && found.get(0).relation().equals(found.get(1).relation())
            && found.get(0).use() == found.get(1).use();
    found.subList(same ? 1 : 0, found.size()).clear();
  }

  private void comparison(BinaryExpression comparison, String only) {
    Expression left = comparison.getLeftExpression();
    Expression right = comparison.getRightExpression();
    boolean join = !columns(left).isEmpty() && !columns(right).isEmpty();
    if (!join || comparison instanceof EqualsTo) {
      Use use = join ? Use.JOIN : comparison instanceof EqualsTo ? Use.EQUALITY : Use.RANGE;
      operand(left, use, right, comparison, only);
      operand(right, use, left, comparison, only);
    }
    source(left);
    source(right);
  }

  private void operand(Expression side, Use use, Expression other, Expression whole, String only) {
    List<Column> columns = columns(side);
    if (columns.size() == 1) {
      Column column = columns.get(0);
      Use actual =
          side instanceof Column || use == Use.LEADING_WILDCARD
              ? use
              : side instanceof CastExpression ? Use.CAST : Use.FUNCTION;
      conditions.add(
          new Condition(
              relation(column, only),
              column.getUnquotedColumnName(),
              actual,
              other instanceof LongValue,
              whole.toString().replaceAll("\\b0\\b", "…")));
    }
  }

  private static List<Column> columns(Expression expression) {
    List<Column> found = new ArrayList<>();
    expression.accept(
        new ExpressionVisitorAdapter<@Nullable Void>() {
          @Override
          public <S> @Nullable Void visit(Column column, S context) {
            found.add(column);
            return null;
          }
        },
        null);
    return found;
  }

  private static String relation(Column column, String only) {
    return column.getTable() == null ? only : column.getTable().getUnquotedName();
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
