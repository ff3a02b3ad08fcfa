package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.names;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/** Collections with their counts, sampled fields, indexes and options. */
record MongoCatalog(Commands commands) {
  private static final Set<String> SYSTEM_DATABASES = Set.of("admin", "config", "local");
  private static final int SAMPLE = 500;
  private static final int SAMPLE_MILLIS = 3000;

  /** Documents in all, where every collection is sampled at once. */
  private static final int SURVEY_DOCUMENTS = 5000;

  /** Leaves out a large document, so that a hundred collections of them fit in a reply. */
  static final BsonDocument UNLESS_LARGE =
      BsonDocument.parse(
          "{$replaceWith: {value: {$cond: [{$lt: [{$bsonSize: '$$ROOT'}, 65536]}, '$$ROOT', '$$REMOVE']}}}");

  List<Database> databases() {
    BsonDocument command = doc("listDatabases", 1, "nameOnly", true, "authorizedDatabases", true);
    return commands.admin().ask(command).findValuesAsText("name").stream()
        .sorted()
        .map(name -> new Database(name, SYSTEM_DATABASES.contains(name), ""))
        .toList();
  }

  /** MongoDB treats a misspelt database as an empty one. */
  void requireDatabase() {
    try {
      List<String> known = databases().stream().map(Database::name).toList();
      String name = commands.target().database();
      if (!name.isEmpty() && !SYSTEM_DATABASES.contains(name) && !known.contains(name)) {
        throw Connecting.unknownDatabase(commands.target());
      }
    } catch (MongoFailures.Denied e) {
      // Some hosted services let an account use its database, yet list none.
    }
  }

  /** Those of these names, or all but the system's if there is none. */
  List<CollectionInfo> collections(List<String> names) {
    BsonDocument filter = names.isEmpty() ? doc() : doc("name", doc("$in", names));
    BsonDocument command = doc("listCollections", 1, "filter", filter);
    List<JsonNode> entries;
    try {
      entries = commands.list(command);
    } catch (MongoFailures.Denied e) {
      // An account with rights on single collections may ask for their names, and no more.
      command.putAll(doc("nameOnly", true, "authorizedCollections", true));
      JsonNode reply = commands.ask(command);
      entries = reply.at("/cursor/firstBatch").valueStream().toList();
    }
    if (entries.isEmpty()) {
      requireDatabase();
    }
    List<CollectionInfo> listed = entries.stream().map(CollectionInfo::of).toList();
    listed.forEach(commands.views()::note);
    return listed.stream()
        .filter(each -> !names.isEmpty() || !each.isSystem())
        .filter(each -> !Protection.of(commands).hides(each.name()))
        .sorted(Comparator.comparing(CollectionInfo::name))
        .toList();
  }

  CollectionInfo require(String name) {
    List<CollectionInfo> found = collections(List.of(name));
    if (found.isEmpty()) {
      throw unknown(name);
    }
    return found.get(0);
  }

  ToolException unknown(String name) {
    String message =
        "the database " + commands.database() + " has no collection " + Texts.brief(name, 255);
    return new UnknownNameException(
        ErrorKind.NOT_FOUND, message + ".", UnknownNameException.Subject.TABLE, name);
  }

  Catalog read(CatalogRequest request) {
    List<String> names = request.names().stream().map(TableName::toString).distinct().toList();
    Glob pattern = new Glob(request.pattern().isEmpty() ? "*" : request.pattern());
    List<CollectionInfo> collections =
        collections(names).stream().filter(each -> pattern.matches(each.name())).toList();
    List<String> notes = new ArrayList<>();
    // A search shows no counts.
    Map<String, Long> counts = request.fragments().isEmpty() ? counts(collections) : Map.of();
    Map<String, Fields> surveyed =
        request.wants(Part.COLUMNS) && names.isEmpty() ? survey(collections, notes) : Map.of();
    List<Table> tables = new ArrayList<>();
    for (CollectionInfo collection : collections) {
      long rows = counts.getOrDefault(collection.name(), -1L);
      boolean alone = request.wants(Part.COLUMNS) && !names.isEmpty();
      Fields fields =
          alone
              ? sample(collection, Fields.sampling(SAMPLE, rows), notes)
              : surveyed.getOrDefault(collection.name(), new Fields());
      String sampled = Texts.count(fields.documents(), "document");
      tables.add(
          new Table(
              TableName.of(collection.name()),
              collection.kind(),
              rows,
              collection.comment(),
              request.wants(Part.COLUMNS) ? collection.withDeclared(fields.columns()) : List.of(),
              request.wants(Part.INDEXES) && !collection.isView()
                  ? indexes(collection.name(), notes)
                  : List.of(),
              List.of(),
              request.wants(Part.DETAILS) ? properties(collection) : Map.of(),
              alone
                  ? Map.of("sampled", sampled + (fields.isCut() ? "; more fields exist" : ""))
                  : Map.of()));
    }
    return new Catalog(commands.database(), tables, List.of(), notes);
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

  /** From the collections' own counters, so that none is scanned. */
  Map<String, Long> counts(List<CollectionInfo> collections) {
    Map<String, Long> counts = new HashMap<>();
    new Survey(commands, each -> List.of(doc("$collStats", doc("count", doc()))))
        .run(
            collections.stream().filter(CollectionInfo::isPlain).toList(),
            (name, shard) ->
                counts.merge(name, Documents.tree(shard).path("count").asLong(), Long::sum));
    return counts;
  }

  private Fields sample(CollectionInfo collection, List<BsonDocument> stages, List<String> notes) {
    Fields fields = new Fields();
    try {
      if (!commands.briefly(
          Documents.aggregate(collection.name(), stages), SAMPLE_MILLIS, fields::add)) {
        notes.add("sampling " + collection.name() + " was stopped after " + SAMPLE_MILLIS + " ms");
      }
    } catch (ToolException e) {
      commands.lease().checkActive();
      if (e.kind() != ErrorKind.QUERY_FAILED && e.kind() != ErrorKind.REFUSED) {
        throw e;
      }
      notes.add("the fields of " + collection.name() + " are unknown: " + e.getMessage());
    }
    return fields;
  }

  /**
   * The newest documents of every collection, which have the fields now in use. A view could take
   * any time, so none is run.
   */
  private Map<String, Fields> survey(List<CollectionInfo> collections, List<String> notes) {
    List<CollectionInfo> stored = collections.stream().filter(each -> !each.isView()).toList();
    int each = Math.max(3, Math.min(100, SURVEY_DOCUMENTS / Math.max(1, stored.size())));
    Map<String, Fields> fields = new HashMap<>();
    Survey survey = new Survey(commands, collection -> newest(collection, each, UNLESS_LARGE));
    survey.run(
        stored,
        (name, result) -> {
          Fields seen = fields.computeIfAbsent(name, key -> new Fields());
          if (result.get("value") instanceof RawBsonDocument document) {
            seen.add(document);
          }
        });
    for (CollectionInfo collection : stored) {
      // One whose documents were all too large is asked for one of them.
      Fields seen = fields.get(collection.name());
      if (seen != null && seen.documents() == 0) {
        fields.put(collection.name(), sample(collection, newest(collection, 1), notes));
      }
    }
    Set<String> unread = survey.failures().keySet();
    String views = stored.size() < collections.size() ? ", and from no view" : "";
    notes.add("fields are from up to " + each + " documents a collection" + views);
    if (!unread.isEmpty()) {
      notes.add(Texts.some(unread, 3) + " could not be read");
    }
    return fields;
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

  private List<Index> indexes(String collection, List<String> notes) {
    try {
      return commands.list(doc("listIndexes", collection)).stream().map(IndexSpecs::read).toList();
    } catch (MongoFailures.Denied e) {
      notes.add("this account may not list the indexes of " + collection);
      return List.of();
    }
  }
}
