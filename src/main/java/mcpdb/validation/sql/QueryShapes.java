package mcpdb.validation.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Nesting;
import mcpdb.domain.plan.QueryShape.Place;
import mcpdb.domain.plan.QueryShape.Sorting;
import mcpdb.domain.plan.QueryShape.Use;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Reads from a statement's tree what it asks of its tables. */
public final class QueryShapes {

  private final Wording wording;
  private final Map<String, TableName> tables = new LinkedHashMap<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final List<Sorting> order = new ArrayList<>();
  private final Map<String, Nesting> nestings = new HashMap<>();
  private final Map<String, Function<String, List<String>>> withItems = new HashMap<>();
  private SelectScope scope = new SelectScope(null);
  private Nesting nesting = Nesting.OUTERMOST;
  private int levels;
  private int joins;
  private long skipped;

  private QueryShapes(Wording wording) {
    this.wording = wording;
  }

  /** {@link QueryShape#UNKNOWN} where JSqlParser cannot read the statement. */
  public static QueryShape of(SqlStatement statement) {
    return of(statement.text(), statement.tokens());
  }

  /** {@code text} runs from the first token to the last. */
  static QueryShape of(String text, List<Token> tokens) {
    Wording wording = new Wording(text, tokens);
    return SqlParsing.parse(wording.outline())
        .filter(parsed -> parsed.size() == 1 && parsed.get(0) instanceof Select)
        .map(parsed -> new QueryShapes(wording).shape((Select) parsed.get(0)))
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
    descend(select, nesting);
    return new QueryShape(
        tables,
        conditions,
        order,
        Sortings.isLimited(select),
        nestings,
        skipped,
        NewIndex.Collation.DEFAULT);
  }

  /**
   * Reads a SELECT in a scope of its own, and returns the columns that it hands on. {@code member}
   * is the left side of the IN that it serves.
   */
  private Function<String, List<String>> subquery(
      Select select, Nesting within, @Nullable Condition member) {
    SelectScope outer = scope;
    Nesting before = nesting;
    skipped = Math.max(skipped, Sortings.skipped(select, wording));
    scope = new SelectScope(outer);
    nesting = within;
    Function<String, List<String>> handedOn = SelectScope::opaque;
    for (WithItem<?> with : orEmpty(select.getWithItemsList())) {
      if (with.isRecursive()) {
        withItems.put(with.getUnquotedAliasName(), SelectScope::opaque);
      }
      withItems.put(
          with.getUnquotedAliasName(),
          with.getParenthesedStatement() instanceof Select body
              ? subquery(body, within, null)
              : SelectScope::opaque);
    }
    if (select instanceof ParenthesedSelect inner) {
      handedOn = subquery(inner.getSelect(), within, member);
    } else if (select instanceof SetOperationList set) {
      set.getSelects().forEach(part -> descend(part, within));
    } else if (select instanceof PlainSelect plain) {
      read(plain, member);
      handedOn = Sortings.isLimited(plain) ? SelectScope::opaque : scope.handedOn(plain);
    }
    scope = outer;
    nesting = before;
    return handedOn;
  }

  private void descend(Select select, Nesting within) {
    var unused = subquery(select, within, null);
  }

  private void read(PlainSelect select, @Nullable Condition member) {
    joined(select.getFromItem(), orEmpty(select.getJoins()));
    int mark = conditions.size();
    condition(select.getWhere());
    // A filter in WHERE makes an outer join an inner one.
    conditions.subList(mark, conditions.size()).stream()
        .filter(
            each ->
                each.use() != Use.JOIN
                    && !each.isNullTest()
                    && scope.own(each.column()).contains(each.relation()))
        .forEach(each -> nestings.put(each.relation(), nesting));
    if (member != null && select.getSelectItem(0).getExpression() instanceof Column column) {
      conditions.add(member);
      conditions.add(
          new Condition(
                  scope.relation(column),
                  column.getUnquotedColumnName(),
                  Use.JOIN,
                  false,
                  member.text())
              .at(new Place(scope.tables(column), member.place().join())));
    }
    select.getSelectItems().forEach(item -> scalars(item.getExpression()));
    scalars(select.getHaving());
    new Sortings(select, scope, wording).read().ifPresent(order::add);
  }

  private Nesting deeper(boolean perRow) {
    return new Nesting(++levels, perRow);
  }

  /** Records a table or descends into a subquery. */
  private SelectScope.Item source(@Nullable FromItem item, Nesting within) {
    String alias =
        item != null && item.getAlias() != null
            ? item.getAlias().getUnquotedName()
            : item instanceof Table table ? table.getUnquotedName() : "";
    SelectScope.Item source = new SelectScope.Item("(" + alias + ")", SelectScope::opaque);
    if (item instanceof ParenthesedFromItem group) {
      joined(group.getFromItem(), orEmpty(group.getJoins()));
      return source;
    }
    if (item instanceof Select select) {
      source =
          new SelectScope.Item(
              source.key(),
              subquery(select, item instanceof LateralSubSelect ? deeper(true) : within, null));
    } else if (item instanceof Table table
        && table.getSchemaName() == null
        && withItems.containsKey(table.getUnquotedName())) {
      source =
          new SelectScope.Item(
              source.key(), withItems.getOrDefault(table.getUnquotedName(), SelectScope::opaque));
    } else if (item instanceof Table table) {
      String key = tables.containsKey(alias) ? alias + QueryShape.REPEAT + tables.size() : alias;
      tables.put(
          key,
          new TableName(
              requireNonNullElse(table.getUnquotedSchemaName(), ""), table.getUnquotedName()));
      nestings.put(key, within);
      source = new SelectScope.Item(key, column -> List.of(key));
    }
    scope.add(alias, source);
    return source;
  }

  private void joined(@Nullable FromItem first, List<Join> rest) {
    String only = source(first, nesting).key();
    for (Join join : rest) {
      SelectScope.Item added =
          source(
              join.getFromItem(),
              join.isApply() ? deeper(true) : join.isLeft() ? deeper(nesting.perRow()) : nesting);
      join.getOnExpressions().forEach(this::condition);
      for (Column shared : orEmpty(join.getUsingColumns())) {
        String name = shared.getUnquotedColumnName();
        List<String> own = added.tables().apply(name);
        joins++;
        conditions.add(
            new Condition(added.key(), name, Use.JOIN, false, name).at(new Place(own, joins)));
        conditions.add(
            new Condition(only, name, Use.JOIN, false, name)
                .at(
                    new Place(
                        scope.own(name).stream().filter(key -> !own.contains(key)).toList(),
                        joins)));
      }
      only = "";
    }
  }

  private void condition(@Nullable Expression expression) {
    if (expression instanceof AndExpression and) {
      condition(and.getLeftExpression());
      condition(and.getRightExpression());
    } else if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      condition(list.get(0));
    } else if (expression instanceof OrExpression or) {
      alternatives(or);
    } else if (expression instanceof ExistsExpression exists
        && exists.getRightExpression() instanceof Select select) {
      descend(select, exists.isNot() ? deeper(false) : nesting);
    } else if (expression instanceof NotExpression not
        && not.getExpression() instanceof ExistsExpression exists
        && exists.getRightExpression() instanceof Select select) {
      descend(select, deeper(false));
    } else if (expression instanceof InExpression in
        && !in.isNot()
        && in.getRightExpression() instanceof Select select) {
      var unused =
          subquery(
              select,
              nesting,
              predicates().operand(in.getLeftExpression(), Use.JOIN, select, in).orElse(null));
    } else if (expression != null) {
      predicates().read(expression).forEach(conditions::add);
      scalars(expression);
    }
  }

  private Predicates predicates() {
    return new Predicates(scope, wording, ++joins);
  }

  /**
   * What both sides ask holds for the whole: {@code a = 1 OR a = 2} is one equality. {@code a = 1
   * OR b = 2} gives alternatives.
   */
  private void alternatives(OrExpression or) {
    List<Condition> left = branch(or.getLeftExpression());
    List<Condition> right = branch(or.getRightExpression());
    List<Condition> common =
        left.stream()
            .filter(one -> right.stream().anyMatch(other -> asksTheSame(one, other)))
            .toList();
    List<Condition> both = Stream.concat(left.stream(), right.stream()).toList();
    conditions.addAll(common);
    if (common.isEmpty()
        && isAlternative(left)
        && isAlternative(right)
        && both.stream().map(Condition::relation).distinct().count() == 1) {
      both.forEach(each -> conditions.add(each.as(Use.ALTERNATIVE)));
    }
  }

  /** The conditions of one side of an OR. Those inside its subqueries hold there in any case. */
  private List<Condition> branch(Expression side) {
    int mark = conditions.size();
    Set<String> outer = Set.copyOf(tables.keySet());
    Nesting before = nesting;
    nesting = deeper(false);
    condition(side);
    nesting = before;
    List<Condition> added = conditions.subList(mark, conditions.size());
    Set<Integer> innerJoins =
        added.stream()
            .filter(each -> !outer.containsAll(each.place().scope()))
            .map(each -> each.place().join())
            .collect(Collectors.toSet());
    List<Condition> own =
        added.stream()
            .filter(
                each ->
                    outer.containsAll(each.place().scope())
                        && !(each.use() == Use.JOIN && innerJoins.contains(each.place().join())))
            .toList();
    added.removeAll(Set.copyOf(own));
    return own;
  }

  private static boolean asksTheSame(Condition one, Condition other) {
    return one.relation().equals(other.relation())
        && one.column().equals(other.column())
        && one.use() == other.use()
        && one.wrapping().equals(other.wrapping())
        && (one.use() != Use.JOIN || one.text().equals(other.text()))
        && one.use() != Use.ALTERNATIVE;
  }

  private static boolean isAlternative(List<Condition> side) {
    return !side.isEmpty()
        && side.stream()
            .allMatch(
                each ->
                    each.use() == Use.ALTERNATIVE
                        || (side.size() == 1
                            && (each.use() == Use.EQUALITY || each.use() == Use.RANGE)));
  }

  /** Reads the subqueries that give an expression a value. */
  private void scalars(@Nullable Expression expression) {
    if (expression != null) {
      ExpressionParts.subqueries(expression).forEach(select -> descend(select, deeper(true)));
    }
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
