package mcpdb.validation.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Use;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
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
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** Reads from a statement's tree what it asks of its tables. */
public final class QueryShapes {
  private final Map<String, TableName> tables = new LinkedHashMap<>();
  private final List<Condition> conditions = new ArrayList<>();

  private final Set<String> withNames = new HashSet<>();

  /** The key that each alias stands for in the SELECT being read. */
  private Map<String, String> scope = new HashMap<>();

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
    read(select);
    List<QueryShape.Order> order = new ArrayList<>();
    if (select instanceof PlainSelect plain && plain.getGroupBy() == null) {
      for (OrderByElement element : orEmpty(select.getOrderByElements())) {
        // An index serves NULLS FIRST or LAST only if it is declared so.
        if (!(element.getExpression() instanceof Column column)
            || element.getNullOrdering() != null) {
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

  /** Records a table or descends into a subquery. Returns the key for its columns' conditions. */
  private String source(@Nullable FromItem item) {
    if (item instanceof ParenthesedFromItem group) {
      joined(group.getFromItem(), orEmpty(group.getJoins()));
      return "";
    }
    subquery(item);
    String alias =
        item != null && item.getAlias() != null
            ? item.getAlias().getUnquotedName()
            : item instanceof Table table ? table.getUnquotedName() : "";
    // The columns of a subquery or a WITH item need not be those of any table.
    String key = "(" + alias + ")";
    if (item instanceof Table table
        && (table.getSchemaName() != null || !withNames.contains(table.getUnquotedName()))) {
      key = tables.containsKey(alias) ? alias + QueryShape.REPEAT + tables.size() : alias;
      tables.put(
          key,
          new TableName(
              requireNonNullElse(table.getUnquotedSchemaName(), ""), table.getUnquotedName()));
    }
    scope.put(alias, key);
    return key;
  }

  private void subquery(@Nullable Object item) {
    if (item instanceof Select select) {
      Map<String, String> outer = scope;
      scope = new HashMap<>(outer);
      read(select);
      scope = outer;
    }
  }

  private void read(Select select) {
    orEmpty(select.getWithItemsList())
        .forEach(
            with -> {
              subquery(with.getParenthesedStatement());
              withNames.add(with.getUnquotedAliasName());
            });
    if (select instanceof ParenthesedSelect inner) {
      read(inner.getSelect());
    } else if (select instanceof SetOperationList set) {
      set.getSelects().forEach(this::subquery);
    } else if (select instanceof PlainSelect plain) {
      condition(plain.getWhere(), joined(plain.getFromItem(), orEmpty(plain.getJoins())));
      plain.getSelectItems().forEach(item -> subquery(item.getExpression()));
    }
  }

  /** Returns the source's key if there is only one, or else empty. */
  private String joined(@Nullable FromItem first, List<Join> joins) {
    String only = source(first);
    for (Join join : joins) {
      String key = source(join.getFromItem());
      join.getOnExpressions().forEach(on -> condition(on, ""));
      for (Column shared : orEmpty(join.getUsingColumns())) {
        operand(shared, Use.JOIN, shared, shared, key);
        operand(shared, Use.JOIN, shared, shared, only);
      }
      only = "";
    }
    return only;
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
      subquery(values);
    } else if (expression instanceof IsNullExpression isNull && !isNull.isNot()) {
      operand(isNull.getLeftExpression(), Use.EQUALITY, isNull, isNull, only);
    } else if (expression instanceof LikeExpression like
        && !like.isNot()
        && like.getRightExpression() instanceof StringValue pattern) {
      operand(
          like.getLeftExpression(),
          pattern.getValue().startsWith("%") ? Use.LEADING_WILDCARD : Use.PATTERN,
          pattern,
          like,
          only);
    } else if (expression instanceof ExistsExpression exists) {
      subquery(exists.getRightExpression());
    } else if (expression instanceof NotExpression not
        && not.getExpression() instanceof ExistsExpression exists) {
      condition(exists, only);
    }
  }

  /** {@code a = 1 OR a = 2} counts as one equality, and {@code a = 1 OR b = 2} as alternatives. */
  private void alternatives(OrExpression or, String only) {
    int mark = conditions.size();
    condition(or.getLeftExpression(), only);
    int middle = conditions.size();
    condition(or.getRightExpression(), only);
    List<Condition> added = conditions.subList(mark, conditions.size());
    List<Condition> found = List.copyOf(added);
    boolean bothSides = mark < middle && middle < conditions.size();
    added.clear();
    if (!bothSides || found.stream().map(Condition::relation).distinct().count() > 1) {
      return;
    }
    if (found.size() == 2
        && found.get(0).column().equals(found.get(1).column())
        && found.get(0).use() == found.get(1).use()) {
      conditions.add(found.get(0));
    } else if (found.stream().filter(each -> each.use() != Use.ALTERNATIVE).count() <= 2
        && found.stream()
            .allMatch(
                each -> Set.of(Use.EQUALITY, Use.RANGE, Use.ALTERNATIVE).contains(each.use()))) {
      found.forEach(
          each ->
              conditions.add(
                  new Condition(
                      each.relation(),
                      each.column(),
                      Use.ALTERNATIVE,
                      each.numeric(),
                      each.text())));
    }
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
    subquery(left);
    subquery(right);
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

  private String relation(Column column, String only) {
    if (column.getTable() == null) {
      return only;
    }
    String alias = column.getTable().getUnquotedName();
    return scope.getOrDefault(alias, alias);
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
