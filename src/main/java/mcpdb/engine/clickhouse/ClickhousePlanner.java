package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.IndexWording;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;

/** How plans are asked of ClickHouse. */
record ClickhousePlanner(SqlReader reader) implements SqlPlanner {
  @Override
  public Plan explain(Lease lease, Subject subject, boolean analyze) {
    SqlStatement statement = subject.statement();
    QueryShape shape = subject.shape();
    // Only the actions tell a read's filter, and a join's kind and condition.
    JsonNode top =
        ClickhousePlans.top(
            reader
                .guarded(
                    lease,
                    statement,
                    "EXPLAIN json = 1, indexes = 1, actions = 1 " + statement.text())
                .stream()
                .map(Row::first)
                .collect(joining("\n")));
    List<String> tables = ClickhousePlans.tablesIn(top).distinct().toList();
    List<Row> keys =
        tables.isEmpty()
            ? List.of()
            : reader.rows(
                lease,
                reader
                    .resources(lease)
                    .get("sorting_keys")
                    .replace("{tables}", String.join(",", Collections.nCopies(tables.size(), "?"))),
                tables.toArray(String[]::new));
    PlanNode root = new ClickhousePlans(keys).node(top, false);
    if (analyze) {
      long start = System.nanoTime();
      long rows = reader.drain(lease, statement);
      root =
          PlanNode.of("Result")
              .actual((double) rows, 1, (System.nanoTime() - start) / 1e6)
              .build(List.of(root));
    }
    return new Plan(List.of(root), shape, List.of());
  }

  /**
   * A Bloom filter skips granules for an equality. What helps a range or an order depends on the
   * data.
   */
  @Override
  public Optional<String> createIndex(IndexWording wording) {
    NewIndex index = wording.index();
    NewIndex.Key key = index.keys().get(0);
    if (!wording.isPlain()
        || index.equalities() == 0
        || !index
            .type(key)
            .matches(
                "(lowcardinality\\()?(nullable\\()?(u?int(8|16|32|64)\\b|string|fixedstring|uuid|enum|ipv).*")) {
      return Optional.empty();
    }
    String table = "ALTER TABLE " + wording.table();
    return Optional.of(
        table
            + " ADD INDEX "
            + wording.name()
            + " "
            + wording.key(key)
            + " TYPE bloom_filter(0.01) GRANULARITY 1;\n"
            + table
            + " MATERIALIZE INDEX "
            + wording.name()
            + ";");
  }
}
