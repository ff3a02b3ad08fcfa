package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** The columns of an expression, and its subqueries. */
final class ExpressionParts extends ExpressionVisitorAdapter<@Nullable Void> {
  private static final Set<String> CONSTANTS =
      SqlSyntax.wordSet("true false current_user session_user localtimestamp");
  private final List<Column> columns = new ArrayList<>();
  private final List<Select> subqueries = new ArrayList<>();

  private ExpressionParts() {}

  static List<Column> columns(Expression expression) {
    return of(expression).columns;
  }

  static List<Select> subqueries(Expression expression) {
    return of(expression).subqueries;
  }

  private static ExpressionParts of(Expression expression) {
    ExpressionParts parts = new ExpressionParts();
    expression.accept(parts, null);
    return parts;
  }

  @Override
  public <S> @Nullable Void visit(Column column, S context) {
    if (!CONSTANTS.contains(column.getColumnName())) {
      columns.add(column);
    }
    return null;
  }

  @Override
  public <S> @Nullable Void visit(Select select, S context) {
    subqueries.add(select);
    return null;
  }

  @Override
  public <S> @Nullable Void visit(ParenthesedSelect select, S context) {
    subqueries.add(select);
    return null;
  }
}
