package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/** The sizes of a database's collections and the use of their indexes, summed over the shards. */
final class CollectionStatistics {
  private static final List<BsonDocument> SIZES =
      List.of(
          BsonDocument.parse("{$collStats: {storageStats: {}}}"),
          BsonDocument.parse("{$replaceWith: '$storageStats'}"),
          BsonDocument.parse(
              "{$project: {totalSize: 1, count: 1, size: 1, storageSize: 1, freeStorageSize: 1, indexSizes: 1, indexBuilds: 1}}"));
  private static final List<BsonDocument> USE = List.of(doc("$indexStats", doc()));
  private static final long LARGE_DOCUMENT = 2 << 20;
  private static final long WASTED_BYTES = 32 << 20;
  private static final int MANY_INDEXES = 30;
  private final Map<String, List<JsonNode>> sizes = new TreeMap<>();
  private final Map<List<String>, List<JsonNode>> uses = new LinkedHashMap<>();
  private List<Finding> unsized = List.of();
  private List<Finding> uncounted = List.of();

  CollectionStatistics(Commands commands, boolean withUse, Function<ToolException, String> grant) {
    List<CollectionInfo> stored =
        new MongoCatalog(commands)
            .collections(List.of()).stream().filter(each -> !each.isView()).toList();
    if (withUse
        && new Survey(
                commands,
                each -> Stream.concat(SIZES.stream(), Stream.of(Survey.also(each, USE))).toList())
            .attempt(stored, this::add)) {
      return;
    }
    sizes.clear();
    uses.clear();
    Survey sized = new Survey(commands, each -> SIZES);
    sized.run(stored, this::add);
    unsized = unchecked(sized, "the size", grant);
    if (withUse) {
      Survey counted = new Survey(commands, each -> USE);
      // The role read lacks this right on every collection, which the first one shows.
      if (counted.attempt(stored.stream().limit(1).toList(), (name, entry) -> {})
          || counted.failures().values().stream()
              .noneMatch(MongoFailures.Denied.class::isInstance)) {
        counted = new Survey(commands, each -> USE);
      }
      counted.run(stored, this::add);
      uncounted = unchecked(counted, "the index use", grant);
    }
  }

  /** One shard's entry of either kind. */
  private void add(String collection, RawBsonDocument result) {
    JsonNode entry = Documents.tree(result);
    if (entry.has("accesses")) {
      uses.computeIfAbsent(List.of(collection, text(entry.path("name"))), key -> new ArrayList<>())
          .add(entry);
    } else {
      sizes.computeIfAbsent(collection, key -> new ArrayList<>()).add(entry);
    }
  }

  private static List<Finding> unchecked(
      Survey survey, String what, Function<ToolException, String> grant) {
    return survey.failures().values().stream()
        .limit(1)
        .map(
            failure ->
                Finding.unchecked(
                    what
                        + " of "
                        + Texts.some(survey.failures().keySet(), 3)
                        + ": "
                        + failure.getMessage(),
                    grant.apply(failure)))
        .toList();
  }

  private static long sum(List<JsonNode> shards, Function<JsonNode, JsonNode> figure) {
    return shards.stream().mapToLong(shard -> figure.apply(shard).asLong()).sum();
  }

  Observed<StoredObject> storage() {
    List<StoredObject> objects = new ArrayList<>();
    List<Finding> findings = new ArrayList<>(unsized);
    sizes.forEach(
        (name, shards) -> {
          ToLongFunction<String> total = field -> sum(shards, shard -> shard.path(field));
          long count = total.applyAsLong("count");
          long free = total.applyAsLong("freeStorageSize");
          objects.add(
              new StoredObject(
                  name, total.applyAsLong("totalSize"), shards.get(0).has("count") ? count : -1));
          if (count > 0 && total.applyAsLong("size") / count >= LARGE_DOCUMENT) {
            findings.add(
                Finding.warning(
                    "the documents of "
                        + name
                        + " take "
                        + Texts.bytes((double) total.applyAsLong("size") / (double) count)
                        + " on average, and writes fail at 16 MB",
                    "Move arrays that keep growing into a collection of their own."));
          }
          if (free >= WASTED_BYTES && free > total.applyAsLong("storageSize") / 2) {
            findings.add(
                Finding.warning(
                    "collection "
                        + name
                        + " is bloated: "
                        + Texts.bytes((double) free)
                        + " of its "
                        + Texts.bytes((double) total.applyAsLong("storageSize"))
                        + " are free",
                    "db.runCommand({compact:" + Json.write(name) + "})"));
          }
        });
    return new Observed<>(objects, List.of(), findings);
  }

  Observed<IndexUse> indexUse(boolean secondary, Instant now) {
    List<Finding> findings = new ArrayList<>(uncounted);
    sizes.forEach(
        (name, shards) -> {
          int indexes = shards.get(0).path("indexSizes").size();
          List<String> building = texts(shards.get(0).path("indexBuilds"));
          if (indexes >= MANY_INDEXES) {
            findings.add(
                Finding.warning(
                    name
                        + " has "
                        + indexes
                        + " indexes, of the 64 allowed, and each write updates them all",
                    ""));
          }
          if (!building.isEmpty()) {
            findings.add(
                Finding.notice(
                    "an index build is under way on " + name + ": " + Texts.some(building, 3), ""));
          }
        });
    if (secondary) {
      findings.add(
          Finding.info(
              "this is a secondary, a replica that counts only its own reads: ask the primary about unused indexes"));
      return Observed.findings(findings);
    }
    return new Observed<>(
        uses.entrySet().stream()
            .map(
                use -> {
                  String collection = use.getKey().get(0);
                  String index = use.getKey().get(1);
                  Instant since =
                      use.getValue().stream()
                          .map(shard -> SlowOperations.time(shard.at("/accesses/since/$date"), now))
                          .max(Comparator.naturalOrder())
                          .orElse(now);
                  return new IndexUse(
                      TableName.of(collection),
                      index,
                      sum(use.getValue(), shard -> shard.at("/accesses/ops")),
                      sizes.containsKey(collection)
                          ? sum(
                              sizes.get(collection), shard -> shard.path("indexSizes").path(index))
                          : -1,
                      Period.since(
                          "this member began to count",
                          (double) Math.max(1, Duration.between(since, now).toSeconds())));
                })
            .toList(),
        List.of(),
        findings);
  }
}
