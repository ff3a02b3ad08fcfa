package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Account;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.ConnectionTarget;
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

  MongoDriver(
      ConnectionTarget target, DriverSettings settings, Logins logins, Deployment.Names names) {
    this.target = target;
    commands = new Commands(target, settings, logins, names);
    catalog = new MongoCatalog(commands, target);
  }

  @Override
  public void find(Lease lease, Find find, RowSink sink) {
    Query query = Query.find(find, sink.rowsToFetch());
    read(lease, query, query.command(), sink);
  }

  @Override
  public void aggregate(Lease lease, String collection, String pipeline, RowSink sink) {
    Query query = Query.pipeline(collection, ShellJson.parse("pipeline", pipeline));
    List<BsonValue> stages = new ArrayList<>(query.stages());
    if (sink.rowsToFetch() > 0) {
      stages.add(doc("$limit", sink.rowsToFetch()));
    }
    read(lease, query, Documents.aggregate(collection, stages), sink);
  }

  private void read(Lease lease, Query query, BsonDocument command, RowSink sink) {
    if (!copy(lease, command, sink)) {
      new EmptyResults(commands, catalog, lease, query).reasons().forEach(sink::note);
    } else {
      missingLookups(lease, query)
          .forEach(name -> sink.note("$lookup found nothing: there is no collection " + name));
    }
  }

  /** MongoDB joins a misspelt collection as an empty one. */
  private List<String> missingLookups(Lease lease, Query query) {
    List<String> names =
        query.lookups().stream()
            .map(lookup -> lookup.getString("from").getValue())
            .distinct()
            .toList();
    if (names.isEmpty()) {
      return names;
    }
    List<String> known =
        catalog.collections(lease, names).stream().map(CollectionInfo::name).toList();
    return names.stream().filter(name -> !known.contains(name)).toList();
  }

  /** Returns whether there was a document. */
  private boolean copy(Lease lease, BsonDocument command, RowSink sink) {
    AtomicBoolean found = new AtomicBoolean();
    commands.read(
        lease,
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
  public void sample(Lease lease, Table table, boolean spread, RowSink sink) {
    int wanted = sink.rowsToFetch() == 0 ? RowSink.ALL_ROWS : sink.rowsToFetch();
    long rows = spread ? table.estimatedRows() : -1;
    copy(lease, Documents.aggregate(table.name().name(), Fields.sampling(wanted, rows)), sink);
    if (rows > wanted) {
      sink.more();
    }
  }

  @Override
  public String version(Lease lease) {
    String version =
        Documents.text(commands.ask(lease, Commands.ADMIN, doc("buildInfo", 1)), "version");
    // A missing login shows only in a command that needs it.
    catalog.requireDatabase(lease);
    return "MongoDB " + version;
  }

  @Override
  public List<Database> databases(Lease lease) {
    return catalog.databases(lease);
  }

  @Override
  public Catalog catalog(Lease lease, CatalogRequest request) {
    return catalog.read(lease, request);
  }

  @Override
  public Plan explain(Lease lease, String query, String table, boolean analyze) {
    return MongoPlans.explain(commands, catalog, lease, Query.any(table, query), analyze);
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
  public Account account(Lease lease) {
    return MongoAccounts.of(
        commands.ask(lease, Commands.ADMIN, doc("connectionStatus", 1, "showPrivileges", true)),
        target,
        () -> databases(lease));
  }

  @Override
  public void warmUp(Lease lease) {
    Query.find(
        new Find("warm", "{_id: {$in: [1, 0.5, 'a', ISODate('2024-03-01')]}}", "", "", 0), 1);
    commands.list(
        lease,
        Commands.ADMIN,
        doc("aggregate", 1, "pipeline", List.of(doc("$currentOp", doc()), doc("$limit", 1))));
  }

  @Override
  public void close() {
    commands.close();
  }
}
