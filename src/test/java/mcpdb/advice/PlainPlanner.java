package mcpdb.advice;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.Set;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.QueryShape;
import mcpdb.validation.sql.Lexical;
import mcpdb.validation.sql.QueryShapes;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;

/** A planner that has ordinary indexes, on columns and expressions, and cannot try them. */
class PlainPlanner implements IndexPlanner {
  @Override
  public Optional<String> create(NewIndex index) {
    return index.lookup() != NewIndex.Lookup.ORDER
        ? Optional.empty()
        : Optional.of(
            index.keys().stream()
                .map(key -> key.render(name -> name) + (key.descending() ? " DESC" : ""))
                .collect(joining(", ", "CREATE INDEX ON " + index.table().name() + " (", ");")));
  }

  @Override
  public Optional<String> whyUntried(NewIndex index) {
    return Optional.of("no trials");
  }

  static QueryShape shape(String query) {
    return QueryShapes.of(
        new ReadOnlyQueryValidator(new SqlSyntax(Lexical.NESTED_COMMENTS), Set.of())
            .validate(query)
            .get(0));
  }
}
