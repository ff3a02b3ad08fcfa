package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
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
    Deferred<List<Row>> named =
        new Deferred<>(
            lease,
            own ->
                sortingKeys(own, shape.tables().values().stream().map(TableName::name).toList()));
    // Only the actions tell a read's filter, and a join's kind and condition.
    String explain = "EXPLAIN json = 1, indexes = 1, actions = 1 " + statement.text();
    Deferred<List<Row>> plan =
        new Deferred<>(lease, own -> reader.guarded(own, statement, explain));
    Deferred.makeAll(lease, List.of(plan, named));
    JsonNode top = ClickhousePlans.top(plan.get().stream().map(Row::first).collect(joining("\n")));
    List<String> read = ClickhousePlans.tablesIn(top).distinct().toList();
    // Only the plan names the tables behind a view.
    List<Row> keys =
        named.get().stream().map(row -> row.text("full_name")).toList().containsAll(read)
            ? named.get()
            : sortingKeys(lease, read);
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

  /** Each name is a table's own, or {@code database.name}. */
  private List<Row> sortingKeys(Lease lease, List<String> tables) {
    return tables.isEmpty()
        ? List.of()
        : reader.rows(
            lease,
            reader
                .resources(lease)
                .get("sorting_keys")
                .replace("{tables}", String.join(",", Collections.nCopies(tables.size(), "?"))),
            tables.toArray(String[]::new));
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
