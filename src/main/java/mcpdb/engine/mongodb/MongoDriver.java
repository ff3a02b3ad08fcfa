package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.Catalog;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Database;
import mcpdb.domain.Index;
import mcpdb.domain.Plan;
import mcpdb.domain.RowSink;
import mcpdb.domain.Table;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.DocumentDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.json.Json;
import mcpdb.validation.document.ShellJson;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Reads MongoDB. A read that finds something takes one round trip. */
final class MongoDriver implements DocumentDriver {
  private static final int LARGE_DOCUMENT = 1 << 20;

  /**
   * Turning a large document into a reply takes many times its size, so the process does one at a
   * time.
   */
  private static final Object LARGE_DOCUMENT_TURN = new Object();

  private final ConnectionTarget target;
  private final Commands commands;
  private final MongoCatalog catalog;

  MongoDriver(ConnectionTarget target, DriverSettings settings) {
    this(target, settings, Link.Names.SYSTEM);
  }

  MongoDriver(ConnectionTarget target, DriverSettings settings, Link.Names names) {
    this.target = target;
    commands = new Commands(target, settings.limits(), names);
    catalog = new MongoCatalog(commands, target);
  }

  @Override
  public void find(Call call, Find find, RowSink sink) {
    Query query = Query.find(find, sink.maxRows() + 1);
    read(call, query, query.command(), sink);
  }

  @Override
  public void aggregate(Call call, String collection, String pipeline, RowSink sink) {
    Query query = Query.pipeline(collection, ShellJson.parse("pipeline", pipeline));
    List<BsonValue> stages = new ArrayList<>(query.stages());
    stages.add(doc("$limit", sink.maxRows() + 1));
    read(call, query, Documents.aggregate(collection, stages), sink);
  }

  private void read(Call call, Query query, BsonDocument command, RowSink sink) {
    if (!copy(call, command, sink)) {
      new EmptyResults(commands, catalog, call, query).reasons().forEach(sink::note);
    } else {
      missingLookups(call, query)
          .forEach(name -> sink.note("$lookup found nothing: there is no collection " + name));
    }
  }

  /** MongoDB joins a misspelt collection as an empty one. */
  private List<String> missingLookups(Call call, Query query) {
    List<String> names =
        query.lookups().stream()
            .map(lookup -> lookup.getString("from").getValue())
            .distinct()
            .toList();
    if (names.isEmpty()) {
      return names;
    }
    List<String> known =
        catalog.collections(call, names).stream().map(CollectionInfo::name).toList();
    return names.stream().filter(name -> !known.contains(name)).toList();
  }

  /** Returns whether there was a document. */
  private boolean copy(Call call, BsonDocument command, RowSink sink) {
    AtomicBoolean found = new AtomicBoolean();
    commands.read(
        call,
        command,
        document -> {
          found.set(true);
          if (document.getByteLength() < LARGE_DOCUMENT) {
            return sink.item(ExtendedJson.write(document));
          }
          synchronized (LARGE_DOCUMENT_TURN) {
            return sink.item(ExtendedJson.write(document));
          }
        });
    return found.get();
  }

  @Override
  public void sample(Call call, Table table, boolean spread, RowSink sink) {
    int wanted = sink.maxRows() + 1;
    long rows = spread ? table.estimatedRows() : -1;
    copy(call, Documents.aggregate(table.name().name(), Fields.sampling(wanted, rows)), sink);
    if (rows > wanted) {
      sink.more();
    }
  }

  @Override
  public String version(Call call) {
    String version =
        Documents.text(commands.ask(call, Commands.ADMIN, doc("buildInfo", 1)), "version");
    // A missing login shows only in a command that needs it.
    catalog.requireDatabase(call);
    return "MongoDB " + version;
  }

  @Override
  public List<Database> databases(Call call) {
    return catalog.databases(call);
  }

  @Override
  public Catalog catalog(Call call, CatalogRequest request) {
    return catalog.read(call, request);
  }

  @Override
  public Plan explain(Call call, String query, String table, boolean analyze) {
    return MongoPlans.explain(commands, catalog, call, Query.any(table, query), analyze);
  }

  @Override
  public Optional<String> createIndex(Table table, List<Index.Key> keys) {
    return Optional.of(
        Shell.collection(table.name().name())
            + keys.stream()
                .map(key -> Json.write(key.column()) + (key.descending() ? ":-1" : ":1"))
                .collect(joining(",", ".createIndex({", "})")));
  }

  @Override
  public Diagnostics diagnostics() {
    return new MongoDiagnostics(commands, catalog, target);
  }

  @Override
  public Account account(Call call) {
    return MongoAccounts.of(
        commands.ask(call, Commands.ADMIN, doc("connectionStatus", 1, "showPrivileges", true)),
        target,
        () -> databases(call));
  }

  @Override
  public void warmUp(Call call) {
    Query.find(
        new Find("warm", "{_id: {$in: [1, 0.5, 'a', ISODate('2024-03-01')]}}", "", "", 0), 1);
    commands.list(
        call,
        Commands.ADMIN,
        doc("aggregate", 1, "pipeline", List.of(doc("$currentOp", doc()), doc("$limit", 1))));
  }

  @Override
  public void close() {
    commands.close();
  }
}
