package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.ArraySyntax;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.BoundValues;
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
  public Optional<ArraySyntax> arrays() {
    return reader.dialect().arrays();
  }

  @Override
  public String literal(String text) {
    return reader.dialect().syntax().hasBackslashEscapes()
        ? BoundValues.backslashLiteral(text)
        : BoundValues.literal(text);
  }

  /**
   * The engines that share trips keep their statements in a bounded table in memory. The others
   * search a log.
   */
  @Override
  public List<JoinUse> uses(Lease lease) {
    return reader.dialect().sharesTrips() ? read(lease) : JoinEvidence.briefly(lease, this::read);
  }

  private List<JoinUse> read(Lease lease) {
    SqlResources resources = reader.resources(lease);
    Optional<String> recorded = resources.find("join_statements");
    Deferred<List<Row>> views =
        new Deferred<>(lease, own -> rows(own, resources.find("join_views")));
    Deferred<List<Row>> statements =
        new Deferred<>(
            lease,
            own ->
                rows(
                    own,
                    recorded.flatMap(
                        sql ->
                            sql.contains(RELATION)
                                ? views.get().stream()
                                    .map(row -> row.text("statements"))
                                    .filter(name -> !name.isEmpty())
                                    .findFirst()
                                    .map(name -> sql.replace(RELATION, name))
                                : recorded)));
    if (recorded.filter(sql -> !sql.contains(RELATION)).isPresent()) {
      reader.share(lease, List.of(views, statements));
    }
    List<JoinUse> uses = new ArrayList<>();
    for (Row view : evidence(lease, views)) {
      TableName name = new TableName(view.text("table_schema"), view.text("name"));
      uses.addAll(joins(view, JoinUse.Kind.VIEW, lease.masks().hides(name) ? "" : name.name(), 1));
    }
    for (Row statement : evidence(lease, statements)) {
      uses.addAll(joins(statement, JoinUse.Kind.STATEMENT, "", statement.count("calls")));
    }
    return uses;
  }

  /** None where the account may not read them, or they take too long. */
  private static List<Row> evidence(Lease lease, Deferred<List<Row>> rows) {
    try {
      return rows.get();
    } catch (ToolException e) {
      lease.call().checkActive();
      return List.of();
    }
  }

  private List<Row> rows(Lease lease, Optional<String> sql) {
    return sql.map(text -> reader.rows(lease, text)).orElse(List.of());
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
