package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Rules;
import mcpdb.json.JsonSlice;

/** Judges the indices' sizes, mappings and settings. */
final class IndexHealth {
  private static final int DEFAULT_FIELD_LIMIT = 1000;
  private static final long LARGE_SHARD_BYTES = 100L << 30;
  private static final long MANY_DELETED = 10_000;
  private static final int MANY_SHARDS = 50;
  private static final long SMALL_SHARD_BYTES = 100 << 20;
  private static final double MOST_DOCUMENTS = Integer.MAX_VALUE;

  private IndexHealth() {}

  /** From the rows of the list of indices. */
  static Observed<StoredObject> sizes(JsonSlice response, Predicate<String> hidden) {
    List<JsonNode> rows =
        response.trees().filter(row -> !hidden.test(row.path("index").asText())).toList();
    List<Finding> findings = new ArrayList<>();
    List<Gauge> gauges = new ArrayList<>();
    for (JsonNode row : rows) {
      String index = row.path("index").asText();
      int shards = Math.max(1, row.path("pri").asInt());
      double each = row.path("pri.store.size").asDouble() / shards;
      long live = row.path("docs.count").asLong();
      long deleted = row.path("docs.deleted").asLong();
      gauges.add(
          new Gauge(
              Gauge.Kind.QUOTA,
              "documents in a shard of " + index,
              (double) (live + deleted) / shards,
              MOST_DOCUMENTS,
              "Split the index, or roll it over."));
      if (each >= LARGE_SHARD_BYTES) {
        findings.add(
            Finding.warning(
                "the shards of "
                    + index
                    + " take "
                    + Texts.bytes(each)
                    + " each, so they recover slowly",
                "Split the index, or roll it over at 50 GB."));
      }
      if (shards >= MANY_SHARDS && each < SMALL_SHARD_BYTES) {
        findings.add(
            Finding.warning(
                index
                    + " has "
                    + shards
                    + " shards of only "
                    + Texts.bytes(each)
                    + " each, and a search visits them all",
                "Shrink the index."));
      }
      if (deleted >= MANY_DELETED && deleted > live) {
        findings.add(
            Finding.notice(
                index
                    + " still holds "
                    + deleted
                    + " deleted documents beside "
                    + live
                    + " live ones",
                "POST " + index + "/_forcemerge?only_expunge_deletes=true"));
      }
    }
    return new Observed<>(rows.stream().map(IndexCatalog::size).toList(), gauges, findings);
  }

  static Map<String, Map<String, String>> settings(JsonSlice response, Predicate<String> hidden) {
    Map<String, Map<String, String>> settings = new TreeMap<>();
    response
        .members()
        .forEach(
            (index, own) -> {
              if (!hidden.test(index)) {
                settings.put(index, Rules.figures(own.get("settings").tree()));
              }
            });
    return settings;
  }

  /** Each setting once, with the indices that have it as the figure {@code index}. */
  static List<Map<String, String>> alike(Map<String, Map<String, String>> settings) {
    Map<Map.Entry<String, String>, List<String>> indices = new LinkedHashMap<>();
    settings.forEach(
        (index, own) ->
            own.entrySet()
                .forEach(
                    setting ->
                        indices.computeIfAbsent(setting, key -> new ArrayList<>()).add(index)));
    return indices.entrySet().stream()
        .map(
            same ->
                Map.of(
                    same.getKey().getKey(),
                    same.getKey().getValue(),
                    "index",
                    Texts.some(same.getValue(), 3)))
        .toList();
  }

  static Observed<Void> fields(
      JsonSlice mappings, Map<String, Map<String, String>> settings, Predicate<String> hidden) {
    List<Gauge> gauges = new ArrayList<>();
    mappings
        .members()
        .forEach(
            (index, own) -> {
              if (!hidden.test(index)) {
                String limit =
                    settings.getOrDefault(index, Map.of()).get("index.mapping.total_fields.limit");
                gauges.add(
                    new Gauge(
                        Gauge.Kind.QUOTA,
                        "fields in the mapping of " + index + " (index.mapping.total_fields.limit)",
                        count(own.get("mappings").tree()),
                        limit == null ? DEFAULT_FIELD_LIMIT : Double.parseDouble(limit),
                        "At the limit, a document with a new field is rejected, or the field is not indexed. Map keys that vary as flattened or flat_object, or raise the limit."));
              }
            });
    return Observed.gauges(gauges);
  }

  /** Objects, multi-fields and runtime fields count too. */
  private static int count(JsonNode mapping) {
    return Stream.of("properties", "fields", "runtime")
        .flatMap(kind -> mapping.path(kind).valueStream())
        .filter(JsonNode::isObject)
        .mapToInt(field -> 1 + count(field))
        .sum();
  }
}
