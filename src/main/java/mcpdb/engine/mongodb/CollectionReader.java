package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Planner;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/**
 * One reading of collections with their counts, sampled fields, indexes and options. What does not
 * depend on another read is asked side by side.
 */
final class CollectionReader {
  /** Leaves out a large document, so that a hundred collections of them fit in a reply. */
  static final BsonDocument UNLESS_LARGE =
      BsonDocument.parse(
          "{$replaceWith: {value: {$cond: [{$lt: [{$bsonSize: '$$ROOT'}, 65536]}, '$$ROOT', '$$REMOVE']}}}");

  private static final BsonDocument COUNT = BsonDocument.parse("{$collStats: {count: {}}}");

  /** From MongoDB 6 on. Unlike listIndexes, it can ask about many collections at once. */
  private static final List<BsonDocument> SPECS =
      List.of(
          BsonDocument.parse("{$listCatalog: {}}"),
          BsonDocument.parse("{$project: {specs: '$md.indexes.spec'}}"));

  private static final int SAMPLE = 500;
  private static final int SAMPLE_MILLIS = 3000;

  /** Documents in all, where every collection is sampled at once. */
  private static final int SURVEY_DOCUMENTS = 5000;

  /** The fields of collections by their names, and what the reply must say about them. */
  private record Sampled(Map<String, Fields> fields, List<String> notes) {
    Sampled() {
      this(new HashMap<>(), new ArrayList<>());
    }
  }

  /** Each map lacks the collections of which the server did not say. */
  private record Facts(Map<String, Long> counts, Map<String, JsonNode> specs) {
    Facts() {
      this(new HashMap<>(), new HashMap<>());
    }

    /** Takes in one shard's answer. */
    void add(String collection, JsonNode shard) {
      if (shard.has("count")) {
        counts.merge(collection, shard.path("count").asLong(), Long::sum);
      } else if (!shard.path("specs").isEmpty()) {
        specs.putIfAbsent(collection, shard.path("specs"));
      }
    }
  }

  private final Commands commands;
  private final CatalogRequest request;
  private final List<String> names;

  CollectionReader(Commands commands, CatalogRequest request) {
    this.commands = commands;
    this.request = request;
    names = request.names().stream().map(TableName::toString).distinct().toList();
  }

  Catalog read() {
    Glob pattern = new Glob(request.pattern().isEmpty() ? "*" : request.pattern());
    Deferred<List<CollectionInfo>> listed =
        commands.defer(
            own ->
                new MongoCatalog(own)
                    .collections(names).stream()
                        .filter(each -> pattern.matches(each.name()))
                        .toList());
    boolean single = names.size() == 1 && !Protection.of(commands).hides(names.get(0));
    Deferred<Facts> known =
        commands.defer(own -> single ? count(own, names.get(0)) : facts(own, listed.get()));
    List<CollectionInfo> collections = single ? known.during(listed) : listed.get();
    if (collections.isEmpty()) {
      return new Catalog(commands.database(), List.of(), List.of(), List.of());
    }
    List<Deferred<Sampled>> samples = new ArrayList<>();
    List<Deferred<?>> last = new ArrayList<>();
    if (request.wants(Part.COLUMNS) && names.isEmpty()) {
      samples.add(commands.defer(own -> survey(own, collections)));
      if (request.wantsCounts()) {
        Deferred.makeAll(commands.lease(), List.of(samples.get(0), known));
      }
    }
    Facts facts = known.get();
    if (request.wants(Part.COLUMNS) && !names.isEmpty()) {
      collections.forEach(
          each ->
              samples.add(
                  commands.defer(
                      own ->
                          sample(
                              own,
                              each,
                              Fields.sampling(SAMPLE, rows(each, facts)),
                              new Sampled()))));
      last.addAll(samples);
    }
    Map<String, Deferred<List<JsonNode>>> specs = new HashMap<>();
    for (CollectionInfo each : collections) {
      if (request.wants(Part.INDEXES)
          && !each.isView()
          && !facts.specs().containsKey(each.name())) {
        specs.put(each.name(), commands.defer(own -> own.list(doc("listIndexes", each.name()))));
      }
    }
    last.addAll(specs.values());
    Deferred.makeAll(commands.lease(), last);
    Sampled all = new Sampled();
    samples.stream()
        .map(Deferred::get)
        .forEach(
            each -> {
              all.fields().putAll(each.fields());
              all.notes().addAll(each.notes());
            });
    List<Table> tables = new ArrayList<>();
    for (CollectionInfo each : collections) {
      List<JsonNode> own =
          facts.specs().getOrDefault(each.name(), MissingNode.getInstance()).valueStream().toList();
      try {
        own = specs.containsKey(each.name()) ? specs.get(each.name()).get() : own;
      } catch (MongoFailures.Denied e) {
        all.notes().add("this account may not list the indexes of " + each.name());
      }
      tables.add(
          table(
              each,
              rows(each, facts),
              all.fields().getOrDefault(each.name(), new Fields()),
              own.stream().map(IndexSpecs::read).toList()));
    }
    return new Catalog(commands.database(), tables, List.of(), all.notes());
  }

  private static long rows(CollectionInfo collection, Facts facts) {
    return collection.isPlain() ? facts.counts().getOrDefault(collection.name(), -1L) : -1;
  }

  private Table table(CollectionInfo collection, long rows, Fields fields, List<Index> indexes) {
    String sampled =
        Texts.count(fields.documents(), "document") + (fields.isCut() ? "; more fields exist" : "");
    return new Table(
        TableName.of(collection.name()),
        collection.kind(),
        rows,
        collection.comment(),
        request.wants(Part.COLUMNS) ? collection.withDeclared(fields.columns()) : List.of(),
        indexes,
        List.of(),
        request.wants(Part.DETAILS) ? properties(collection) : Map.of(),
        request.wants(Part.COLUMNS) && !names.isEmpty() ? Map.of("sampled", sampled) : Map.of());
  }

  /** A view's definition would name the hidden collection that it reads. */
  private Map<String, String> properties(CollectionInfo collection) {
    boolean namesHidden =
        collection.isView()
            && Stream.of("viewOn", "from", "coll", "$unionWith")
                .flatMap(key -> collection.options().findValues(key).stream())
                .flatMap(name -> Stream.of(name, name.path("coll")))
                .anyMatch(name -> name.isTextual() && Protection.of(commands).hides(name.asText()));
    return namesHidden ? Map.of() : collection.properties();
  }

  /** It need not wait for the name to be judged, since this first stage runs no view's pipeline. */
  private static Facts count(Commands lane, String name) {
    Facts facts = new Facts();
    Planner.attempt(() -> lane.list(Documents.aggregate(name, List.of(COUNT))))
        .ifPresent(shards -> shards.forEach(shard -> facts.add(name, shard)));
    return facts;
  }

  /** Counts are from the collections' own counters, so that none is scanned. */
  private Facts facts(Commands lane, List<CollectionInfo> collections) {
    List<CollectionInfo> plain =
        collections.stream().filter(each -> each.isPlain() && request.wantsCounts()).toList();
    Facts both = new Facts();
    // Only listIndexes shows a clustered index.
    if (request.wants(Part.INDEXES)
        && new Survey(
                lane,
                each ->
                    each.options().has("clusteredIndex")
                        ? List.of(COUNT)
                        : List.of(COUNT, Survey.also(each, SPECS)))
            .attempt(plain, (name, shard) -> both.add(name, Documents.tree(shard)))) {
      return both;
    }
    Facts counts = new Facts();
    new Survey(lane, each -> List.of(COUNT))
        .run(plain, (name, shard) -> counts.add(name, Documents.tree(shard)));
    return counts;
  }

  private static Sampled sample(
      Commands lane, CollectionInfo collection, List<BsonDocument> stages, Sampled into) {
    Fields fields = new Fields();
    into.fields().put(collection.name(), fields);
    try {
      if (!lane.briefly(
          Documents.aggregate(collection.name(), stages), SAMPLE_MILLIS, fields::add)) {
        into.notes()
            .add("sampling " + collection.name() + " was stopped after " + SAMPLE_MILLIS + " ms");
      }
    } catch (ToolException e) {
      lane.lease().checkActive();
      if (e.kind() != ErrorKind.QUERY_FAILED && e.kind() != ErrorKind.REFUSED) {
        throw e;
      }
      into.notes().add("the fields of " + collection.name() + " are unknown: " + e.getMessage());
    }
    return into;
  }

  /**
   * The newest documents of every collection, which have the fields now in use. A view could take
   * any time, so none is run.
   */
  private Sampled survey(Commands lane, List<CollectionInfo> collections) {
    List<CollectionInfo> stored = collections.stream().filter(each -> !each.isView()).toList();
    int each = Math.max(3, Math.min(100, SURVEY_DOCUMENTS / Math.max(1, stored.size())));
    Sampled all = new Sampled();
    Survey survey = new Survey(lane, collection -> newest(collection, each, UNLESS_LARGE));
    survey.run(
        stored,
        (name, result) -> {
          Fields seen = all.fields().computeIfAbsent(name, key -> new Fields());
          if (result.get("value") instanceof RawBsonDocument document) {
            seen.add(document);
          }
        });
    for (CollectionInfo collection : stored) {
      // One whose documents were all too large is asked for one of them.
      Fields seen = all.fields().get(collection.name());
      if (seen != null && seen.documents() == 0) {
        sample(lane, collection, newest(collection, 1), all);
      }
    }
    Set<String> unread = survey.failures().keySet();
    String views = stored.size() < collections.size() ? ", and from no view" : "";
    all.notes().add("fields are from up to " + each + " documents a collection" + views);
    if (!unread.isEmpty()) {
      all.notes().add(Texts.some(unread, 3) + " could not be read");
    }
    return all;
  }

  private List<BsonDocument> newest(CollectionInfo collection, int count, BsonDocument... then) {
    // The others may have no index on _id.
    boolean indexed =
        collection.isPlain()
            && !collection.options().has("capped")
            && !Protection.of(commands).paths(collection.name()).at("_id").isNamed();
    List<BsonDocument> stages =
        new ArrayList<>(indexed ? List.of(doc("$sort", doc("_id", -1))) : List.of());
    stages.add(doc("$limit", count));
    stages.addAll(List.of(then));
    return stages;
  }
}
