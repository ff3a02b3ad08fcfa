package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.validation.document.MaskedUses.each;
import static mcpdb.validation.document.MaskedUses.members;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.DocumentDriver;
import mcpdb.validation.document.OperatorGuard;
import mcpdb.validation.document.ShellJson;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;

/** A user's read. None exists that has not passed layer one. */
record Query(BsonDocument command) {
  private static final Set<String> FIND_PARTS =
      Set.of("filter", "projection", "sort", "skip", "limit");

  Query {
    OperatorGuard.check(command);
    String collection = command.getString(command.getFirstKey()).getValue();
    if (collection.isEmpty() || collection.indexOf(0) >= 0) {
      throw ToolException.invalid("that is not a collection's name. See list_tables.");
    }
  }

  /** A {@code limit} of 0 is none. */
  static Query find(DocumentDriver.Find find, int limit) {
    BsonDocument command = doc("find", find.collection(), "skip", find.skip(), "limit", limit);
    command.put("filter", ShellJson.document("filter", find.filter()));
    command.put("projection", ShellJson.document("projection", find.projection()));
    command.put("sort", ShellJson.document("sort", find.sort()));
    // The trace shows only the parts that were given.
    command.values().removeIf(Set.of(new BsonDocument(), new BsonInt32(0))::contains);
    return new Query(command);
  }

  static Query pipeline(String collection, BsonValue stages) {
    return new Query(
        Documents.aggregate(collection, ShellJson.pipeline(stages)).append("cursor", doc()));
  }

  /** A filter, the parts of a find by name, or a pipeline. */
  static Query any(String collection, String text) {
    BsonValue value = ShellJson.parse("query", text);
    if (!(value instanceof BsonDocument document)) {
      return pipeline(collection, value);
    }
    if (document.size() == 1 && document.isArray("pipeline")) {
      return pipeline(collection, document.getArray("pipeline"));
    }
    if (document.containsKey("$match")) {
      return pipeline(collection, document);
    }
    BsonDocument find = doc("find", collection);
    boolean named =
        FIND_PARTS.containsAll(document.keySet())
            && (document.isDocument("filter") || document.isDocument("sort"));
    find.putAll(named ? document : doc("filter", document));
    return new Query(find);
  }

  String collection() {
    return command.getString(command.getFirstKey()).getValue();
  }

  /** The pipeline; for a find, the one that selects the same documents. */
  List<BsonValue> stages() {
    return command.isArray("pipeline")
        ? command.getArray("pipeline")
        : Stream.of(
                doc("$match", command.get("filter")),
                doc("$sort", command.get("sort")),
                doc("$limit", command.get("limit")))
            .filter(stage -> !stage.isEmpty())
            .map(BsonValue.class::cast)
            .toList();
  }

  /** The first stages, which see the documents as they are stored. */
  private Stream<BsonDocument> leading(String name) {
    return bodies(
        stages().stream()
            .takeWhile(
                stage ->
                    stage.asDocument().containsKey("$match")
                        || stage.asDocument().containsKey("$sort")),
        name);
  }

  private static Stream<BsonDocument> bodies(Stream<BsonValue> stages, String name) {
    return stages
        .map(stage -> stage.asDocument().get(name))
        .filter(BsonDocument.class::isInstance)
        .map(BsonDocument.class::cast);
  }

  List<BsonDocument> filters() {
    return leading("$match").toList();
  }

  List<Comparison> comparisons() {
    return filters().stream().flatMap(filter -> Comparison.in(filter).stream()).toList();
  }

  BsonDocument sort() {
    return leading("$sort").findFirst().orElse(doc());
  }

  /** Whether a limit applies before any stage that needs every document. */
  boolean isLimited() {
    Set<String> passing =
        Set.of("$match", "$sort", "$skip", "$project", "$set", "$addFields", "$unset", "$lookup");
    return stages().stream()
        .dropWhile(stage -> passing.containsAll(stage.asDocument().keySet()))
        .findFirst()
        .filter(stage -> stage.asDocument().containsKey("$limit"))
        .isPresent();
  }

  long skipped() {
    return Stream.concat(
            Stream.ofNullable(command.get("skip")),
            stages().stream().map(stage -> stage.asDocument().get("$skip")))
        .filter(BsonNumber.class::isInstance)
        .mapToLong(rows -> rows.asNumber().longValue())
        .sum();
  }

  List<BsonDocument> lookups() {
    return bodies(stages().stream(), "$lookup").filter(lookup -> lookup.isString("from")).toList();
  }

  /** The other collections that it reads, each with a stage that does so. */
  Map<String, String> joined() {
    Map<String, String> joined = new LinkedHashMap<>();
    addJoined(stages(), joined);
    return joined;
  }

  private static void addJoined(List<BsonValue> stages, Map<String, String> joined) {
    for (BsonValue stage : stages) {
      members(stage)
          .forEach(
              (name, given) -> {
                BsonDocument body = members(given);
                if (name.equals("$facet")) {
                  body.values().forEach(facet -> addJoined(each(facet), joined));
                } else if (name.matches("\\$(lookup|graphLookup|unionWith)")
                    && !body.containsKey("db")) {
                  if (body.get("from", body.get("coll", given)) instanceof BsonString collection) {
                    joined.putIfAbsent(collection.getValue(), name);
                  }
                  addJoined(each(body.get("pipeline")), joined);
                }
              });
    }
  }
}
