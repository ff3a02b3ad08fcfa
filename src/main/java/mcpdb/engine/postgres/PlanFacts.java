package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;

/** What the rows of {@code plan_facts.sql} have told one call. */
final class PlanFacts {
  private final Map<String, Map<String, Double>> distinct = new HashMap<>();
  private final Map<String, Set<String>> partitions = new HashMap<>();
  private final Map<String, Double> partitionRows = new HashMap<>();
  private final Map<String, String> extensions = new HashMap<>();
  private final Set<String> withLongValues = new HashSet<>();
  private boolean mayNamePartitions;

  /** The read that learns about these tables. */
  Read read(Stream<TableName> tables, Masks masks) {
    mayNamePartitions = masks.hidden().isEmpty();
    String names =
        tables.map(table -> PostgresSyntax.literal(key(table))).distinct().collect(joining(","));
    return Read.catalog(
        PostgresDialect.RESOURCES.get("plan_facts").replace("{tables}", names),
        List.of(),
        rows -> rows.forEach(this::add));
  }

  private void add(Row row) {
    switch (row.text("fact")) {
      case "distinct" ->
          distinct
              .computeIfAbsent(row.text("subject"), table -> new HashMap<>())
              .put(row.text("name"), row.figure("figure"));
      case "partition" -> {
        partitions
            .computeIfAbsent(row.text("subject"), table -> new TreeSet<>())
            .add(row.text("sql_name"));
        partitionRows.put(row.text("name"), row.figure("figure"));
      }
      case "long values" -> withLongValues.add(row.text("name"));
      default -> extensions.put(row.text("name"), row.text("sql_name"));
    }
  }

  private static String key(TableName table) {
    return table.render(PostgresSyntax.SYNTAX::quote);
  }

  Map<TableName, Map<String, Double>> distinct(QueryShape shape) {
    return shape.tables().values().stream()
        .distinct()
        .collect(
            Collectors.toMap(table -> table, table -> distinct.getOrDefault(key(table), Map.of())));
  }

  /**
   * The partitions that hold rows, quoted; empty if they are not known, or if one could be hidden.
   */
  Set<String> partitions(TableName table) {
    return mayNamePartitions ? partitions.getOrDefault(key(table), Set.of()) : Set.of();
  }

  /** By each partition's bare name. */
  Map<String, Double> partitionRows() {
    return partitionRows;
  }

  /** The quoted schema of an extension that is installed. */
  Optional<String> schemaOf(String extension) {
    return Optional.ofNullable(extensions.get(extension));
  }

  /** Whether some column has a value too long to be stored in its row. */
  boolean hasLongValues(TableName table) {
    return withLongValues.contains(table.name());
  }

  /** Whether the statistics count a different value for every other row, or more. */
  boolean isNearlyUnique(TableName table, String column) {
    return distinct.getOrDefault(key(table), Map.of()).getOrDefault(column, 0.0) <= -0.5;
  }
}
