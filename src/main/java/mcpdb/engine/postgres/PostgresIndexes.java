package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.NewIndex.Lookup;
import mcpdb.engine.sql.IndexWording;
import org.jspecify.annotations.Nullable;

/** Words the statements that add an index without blocking writes. */
record PostgresIndexes(PlanFacts facts) {
  private static final int MOST_PARTITIONS_LISTED = 12;
  private static final String LONG_TYPE = "text|citext|bytea|character varying(\\(\\d{4,}\\))?";
  private static final Pattern VECTOR = Pattern.compile("(?:.*\\.)?(vector|halfvec)\\((\\d+)\\)");
  private static final Map<String, Integer> MOST_DIMENSIONS =
      Map.of("vector", 2000, "halfvec", 4000);
  private static final Map<Lookup, String> METRICS =
      Map.of(Lookup.EUCLIDEAN, "l2", Lookup.COSINE, "cosine", Lookup.INNER_PRODUCT, "ip");
  private static final String SPATIAL = "(.*\\.)?(geometry|geography|point).*";

  Optional<String> create(IndexWording index) {
    Table table = index.index().table();
    String extension =
        index.index().lookup() == Lookup.SUBSTRING && facts.schemaOf("pg_trgm").isEmpty()
            ? "CREATE EXTENSION IF NOT EXISTS pg_trgm;\n"
            : "";
    return definition(index)
        .filter(any -> !table.kind().equals("foreign table"))
        .map(
            definition ->
                caution(index)
                    + extension
                    + (table.kind().startsWith("partitioned")
                        ? byPartition(index, definition)
                        : "CREATE INDEX CONCURRENTLY "
                            + index.name()
                            + " ON "
                            + index.table()
                            + " "
                            + definition
                            + ";"));
  }

  /**
   * A parent cannot be indexed concurrently, but its statement takes over the matching indexes of
   * its partitions.
   */
  private String byPartition(IndexWording index, String definition) {
    Set<String> partitions = facts.partitions(index.index().table().name());
    String parent =
        "CREATE INDEX " + index.name() + " ON " + index.table() + " " + definition + ";";
    if (!partitions.isEmpty() && partitions.size() <= MOST_PARTITIONS_LISTED) {
      return partitions.stream()
              .map(
                  partition ->
                      "CREATE INDEX CONCURRENTLY ON " + partition + " " + definition + ";\n")
              .collect(joining())
          + parent;
    }
    return "In psql, which indexes each partition first:\nSELECT format('CREATE INDEX CONCURRENTLY ON %s %s', relid, "
        + PostgresSyntax.literal(definition)
        + ") FROM pg_partition_tree("
        + PostgresSyntax.literal(index.table())
        + ") WHERE isleaf \\gexec\n"
        + parent;
  }

  /** What follows the table's name; empty if no index suits the key's type. */
  Optional<String> definition(IndexWording wording) {
    NewIndex index = wording.index();
    NewIndex.Key last = index.keys().get(index.keys().size() - 1);
    String type = index.type(last);
    String key = wording.key(last);
    boolean text = type.matches("text|character varying.*") || !last.template().isEmpty();
    return Optional.ofNullable(
        switch (index.lookup()) {
          case ORDER -> (isHashed(index) ? "USING hash " : "") + wording.keys(wording::key);
          case PREFIX ->
              text || type.startsWith("character")
                  ? wording.keys(
                      each ->
                          wording.key(each)
                              + (each.lookup() != Lookup.PREFIX
                                  ? ""
                                  : text ? " text_pattern_ops" : " bpchar_pattern_ops"))
                  : null;
          case SUBSTRING ->
              text ? "USING gin (" + key + " " + qualified("pg_trgm", "gin_trgm_ops") + ")" : null;
          case CONTAINMENT ->
              type.matches("jsonb|tsvector|hstore|.*\\[]")
                      || last.template().startsWith("to_tsvector")
                  ? "USING gin (" + key + ")"
                  : type.endsWith("range") || type.matches(SPATIAL)
                      ? "USING gist (" + key + ")"
                      : null;
          case EUCLIDEAN, COSINE, INNER_PRODUCT -> nearest(key, type, index.lookup());
        });
  }

  private @Nullable String nearest(String key, String type, Lookup metric) {
    Matcher vector = VECTOR.matcher(type);
    if (vector.matches()
        && Integer.parseInt(vector.group(2)) <= MOST_DIMENSIONS.getOrDefault(vector.group(1), 0)) {
      return "USING hnsw ("
          + key
          + " "
          + qualified("vector", vector.group(1) + "_" + METRICS.get(metric) + "_ops")
          + ")";
    }
    return type.matches(SPATIAL) && metric == Lookup.EUCLIDEAN ? "USING gist (" + key + ")" : null;
  }

  private String qualified(String extension, String operatorClass) {
    return facts
            .schemaOf(extension)
            .filter(schema -> !schema.equals("public"))
            .map(schema -> schema + ".")
            .orElse("")
        + operatorClass;
  }

  /**
   * A B-tree refuses a long value. The catalog tells that a table has one, but not in which column.
   */
  private List<NewIndex.Key> mayBeTooLong(NewIndex index) {
    return index.keys().stream()
        .filter(
            key ->
                key.lookup().isOrdered()
                    && facts.hasLongValues(index.table().name())
                    && index.type(key).matches(LONG_TYPE))
        .toList();
  }

  /**
   * A hash index takes any length, but serves only one equality, and is slow with repeated values.
   */
  private boolean isHashed(NewIndex index) {
    return index.keys().size() == 1
        && index.equalities() == 1
        && !index.hasExpression()
        && !mayBeTooLong(index).isEmpty()
        && facts.isNearlyUnique(index.table().name(), index.keys().get(0).column());
  }

  private String caution(IndexWording wording) {
    List<NewIndex.Key> keys = mayBeTooLong(wording.index());
    return keys.isEmpty() || isHashed(wording.index())
        ? ""
        : keys.stream()
            .map(wording::key)
            .collect(
                joining(
                    " or ",
                    "The table holds long values, and this fails if one in ",
                    " exceeds about 2,700 bytes:\n"));
  }
}
