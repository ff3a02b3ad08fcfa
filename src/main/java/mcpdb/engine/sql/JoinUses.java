package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.JoinEvidence;
import mcpdb.validation.sql.JoinConditions;

/**
 * The joins that a database's views and recorded statements make. An engine gives them in the
 * resources {@code join_views} (table_schema, name, body) and {@code join_statements} (body,
 * calls). A row of the first may instead name, as {@code statements}, the relation that the second
 * needs for its mark.
 */
public record JoinUses(SqlReader reader) implements JoinEvidence {
  private static final String RELATION = "{statements}";

  @Override
  public String firstRows(Lease lease, String columns, String table, int rows) {
    return reader
        .resources(lease)
        .find("first_rows")
        .orElse("SELECT %1$s FROM %2$s LIMIT %3$s")
        .formatted(columns, table, String.valueOf(rows));
  }

  @Override
  public String literal(String text) {
    boolean escapes = reader.dialect().syntax().hasBackslashEscapes();
    return "'" + (escapes ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
  }

  @Override
  public List<JoinUse> uses(Lease lease) {
    List<JoinUse> uses = new ArrayList<>();
    SqlResources resources = reader.resources(lease);
    List<Row> views = rows(lease, resources.find("join_views"));
    for (Row view : views) {
      TableName name = new TableName(view.text("table_schema"), view.text("name"));
      uses.addAll(joins(view, JoinUse.Kind.VIEW, lease.masks().hides(name) ? "" : name.name(), 1));
    }
    Optional<String> relation =
        views.stream()
            .map(row -> row.text("statements"))
            .filter(name -> !name.isEmpty())
            .findFirst();
    for (Row statement :
        rows(
            lease,
            resources
                .find("join_statements")
                .flatMap(
                    sql ->
                        sql.contains(RELATION)
                            ? relation.map(name -> sql.replace(RELATION, name))
                            : Optional.of(sql)))) {
      uses.addAll(joins(statement, JoinUse.Kind.STATEMENT, "", statement.count("calls")));
    }
    return uses;
  }

  /** None where the account may not read them, or they take too long. */
  private List<Row> rows(Lease lease, Optional<String> sql) {
    try {
      return sql.map(text -> reader.rows(lease, text)).orElse(List.of());
    } catch (ToolException e) {
      lease.call().checkActive();
      return List.of();
    }
  }

  private List<JoinUse> joins(Row row, JoinUse.Kind kind, String source, long times) {
    try {
      return JoinConditions.of(
          reader.dialect().syntax().tokens(row.text("body")), kind, source, times);
    } catch (ToolException e) { // The engine cut the text inside a quoted name.
      return List.of();
    }
  }
}
