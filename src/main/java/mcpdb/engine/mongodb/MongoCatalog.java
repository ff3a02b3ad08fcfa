package mcpdb.engine.mongodb;

import static java.util.Objects.requireNonNull;
import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.call.Lease;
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
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;
import mcpdb.json.Json;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** Collections with their counts, sampled fields, indexes and options. */
final class MongoCatalog {
  private static final Set<String> SYSTEM_DATABASES = Set.of("admin", "config", "local");
  private static final int SAMPLE = 500;
  private static final int SAMPLE_MILLIS = 3000;

  /** Documents in all, where every collection is sampled at once. */
  private static final int SURVEY_DOCUMENTS = 5000;

  private static final int SURVEY_DOCUMENT_BYTES = 64 << 10;

  private final Commands commands;
  private final ConnectionTarget target;

  MongoCatalog(Commands commands, ConnectionTarget target) {
    this.commands = commands;
    this.target = target;
  }

  List<Database> databases(Lease lease) {
    return Json.list(
            commands
                .ask(
                    lease,
                    Commands.ADMIN,
                    doc("listDatabases", 1, "nameOnly", true, "authorizedDatabases", true))
                .get("databases"))
        .stream()
        .map(each -> Documents.text(each, "name"))
        .sorted()
        .map(name -> new Database(name, SYSTEM_DATABASES.contains(name), ""))
        .toList();
  }

  /** MongoDB treats a misspelt database as an empty one. */
  void requireDatabase(Lease lease) {
    try {
      List<Database> known = databases(lease);
      if (!target.database().isEmpty()
          && !SYSTEM_DATABASES.contains(target.database())
          && known.stream().noneMatch(each -> each.name().equals(target.database()))) {
        throw Connecting.unknownDatabase(target);
      }
    } catch (MongoFailures.Denied e) {
      // Some hosted services let an account use its database, yet list none.
    }
  }

  /** Those of these names, or all but the system's if there is none. */
  List<CollectionInfo> collections(Lease lease, List<String> names) {
    BsonDocument command =
        doc(
            "listCollections",
            1,
            "filter",
            names.isEmpty() ? doc() : doc("name", doc("$in", names)));
    List<?> entries;
    try {
      entries = commands.list(lease, commands.database(), command);
    } catch (MongoFailures.Denied e) {
      // An account with rights on single collections may ask for their names, and no more.
      entries =
          Json.list(
              Json.at(
                  commands.ask(
                      lease,
                      commands.database(),
                      command
                          .append("nameOnly", BsonBoolean.TRUE)
                          .append("authorizedCollections", BsonBoolean.TRUE)),
                  "cursor",
                  "firstBatch"));
    }
    if (entries.isEmpty()) {
      requireDatabase(lease);
    }
    return entries.stream()
        .map(CollectionInfo::of)
        .filter(each -> !names.isEmpty() || !each.isSystem())
        .sorted(Comparator.comparing(CollectionInfo::name))
        .toList();
  }

  CollectionInfo require(Lease lease, String name) {
    return collections(lease, List.of(name)).stream()
        .findFirst()
        .orElseThrow(
            () ->
                new UnknownNameException(
                    ErrorKind.NOT_FOUND,
                    "the database "
                        + commands.database()
                        + " has no collection "
                        + Texts.brief(name, 255)
                        + ".",
                    UnknownNameException.Subject.TABLE,
                    name));
  }

  Catalog read(Lease lease, CatalogRequest request) {
    List<String> names = request.names().stream().map(TableName::toString).distinct().toList();
    List<CollectionInfo> collections =
        collections(lease, names).stream()
            .filter(
                each ->
                    request.pattern().isEmpty() || new Glob(request.pattern()).matches(each.name()))
            .toList();
    List<String> notes = new ArrayList<>();
    // A search shows no counts.
    Map<String, Long> counts =
        request.fragments().isEmpty() ? counts(lease, collections) : Map.of();
    Map<String, Fields> surveyed =
        request.wants(Part.COLUMNS) && names.isEmpty()
            ? survey(lease, collections, notes)
            : Map.of();
    List<Table> tables = new ArrayList<>();
    for (CollectionInfo collection : collections) {
      long rows = counts.getOrDefault(collection.name(), -1L);
      boolean alone = request.wants(Part.COLUMNS) && !names.isEmpty();
      Fields fields =
          alone
              ? sample(lease, collection, Fields.sampling(SAMPLE, rows), notes)
              : surveyed.getOrDefault(collection.name(), new Fields());
      tables.add(
          new Table(
              TableName.of(collection.name()),
              collection.kind(),
              rows,
              collection.comment(),
              request.wants(Part.COLUMNS) ? collection.withDeclared(fields.columns()) : List.of(),
              request.wants(Part.INDEXES) && !collection.isView()
                  ? indexes(lease, collection.name(), notes)
                  : List.of(),
              List.of(),
              request.wants(Part.DETAILS) ? collection.properties() : Map.of(),
              alone
                  ? Map.of(
                      "sampled",
                      Texts.count(fields.documents(), "document")
                          + (fields.isCut() ? "; more fields exist" : ""))
                  : Map.of()));
    }
    return Catalog.of(tables, notes);
  }

  /** From the collections' own counters, so that none is scanned. */
  Map<String, Long> counts(Lease lease, List<CollectionInfo> collections) {
    Map<String, Long> counts = new HashMap<>();
    Survey.run(
        commands,
        lease,
        collections.stream().filter(CollectionInfo::isPlain).toList(),
        each -> List.of(doc("$collStats", doc("count", doc()))),
        doc("count", "$count"),
        (name, shard) ->
            counts.merge(
                name,
                requireNonNull(shard).getNumber("count", new BsonInt32(0)).longValue(),
                Long::sum));
    return counts;
  }

  private Fields sample(
      Lease lease, CollectionInfo collection, List<BsonDocument> stages, List<String> notes) {
    Fields fields = new Fields();
    try {
      if (!commands.briefly(
          lease, Documents.aggregate(collection.name(), stages), SAMPLE_MILLIS, fields::add)) {
        notes.add("sampling " + collection.name() + " was stopped after " + SAMPLE_MILLIS + " ms");
      }
    } catch (ToolException e) {
      lease.checkActive();
      if (e.kind() != ErrorKind.QUERY_FAILED) {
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
  private Map<String, Fields> survey(
      Lease lease, List<CollectionInfo> collections, List<String> notes) {
    List<CollectionInfo> stored = collections.stream().filter(each -> !each.isView()).toList();
    int each = Math.max(3, Math.min(100, SURVEY_DOCUMENTS / Math.max(1, stored.size())));
    Map<String, Fields> fields = new HashMap<>();
    Set<String> withLargeDocuments = new HashSet<>();
    Map<String, ToolException> failures =
        Survey.run(
            commands,
            lease,
            stored,
            collection -> newest(collection, each),
            doc(
                "$cond",
                List.of(
                    doc("$lt", List.of(doc("$bsonSize", "$$ROOT"), SURVEY_DOCUMENT_BYTES)),
                    "$$ROOT",
                    "$$REMOVE")),
            (name, document) -> {
              if (document == null) {
                withLargeDocuments.add(name);
              } else {
                fields.computeIfAbsent(name, key -> new Fields()).add(document);
              }
            });
    stored.stream()
        .filter(
            collection ->
                withLargeDocuments.contains(collection.name())
                    && !fields.containsKey(collection.name()))
        .forEach(
            collection ->
                fields.put(
                    collection.name(), sample(lease, collection, newest(collection, 1), notes)));
    notes.add(
        "fields are from up to "
            + each
            + " documents a collection"
            + (stored.size() < collections.size() ? ", and from no view" : ""));
    if (!failures.isEmpty()) {
      notes.add(
          Texts.count(failures.size(), "collection")
              + " could not be read, as "
              + failures.keySet().iterator().next());
    }
    return fields;
  }

  private static List<BsonDocument> newest(CollectionInfo collection, int count) {
    // The others may have no index on _id.
    boolean indexed = collection.isPlain() && !collection.options().containsKey("capped");
    return indexed
        ? List.of(doc("$sort", doc("_id", -1)), doc("$limit", count))
        : List.of(doc("$limit", count));
  }

  private List<Index> indexes(Lease lease, String collection, List<String> notes) {
    try {
      return commands.list(lease, commands.database(), doc("listIndexes", collection)).stream()
          .map(IndexSpecs::read)
          .toList();
    } catch (MongoFailures.Denied e) {
      notes.add("this account may not list the indexes of " + collection);
      return List.of();
    }
  }
}
