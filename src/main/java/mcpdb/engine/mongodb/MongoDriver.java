package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.names;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Account;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.DocumentDriver;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.Planner;
import mcpdb.validation.document.ShellJson;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;

/** Reads MongoDB. A read that finds something takes one round trip. */
final class MongoDriver implements DocumentDriver {
  private static final int LARGE_DOCUMENT = 1 << 20;

  /**
   * Turning a large document into a reply takes many times its size, so the process does one at a
   * time.
   */
  private static final Object LARGE_DOCUMENT_TURN = new Object();

  private final ConnectionTarget target;
  private final Logins logins;
  private final Login login;
  private final Views views = new Views();

  MongoDriver(
      ConnectionTarget target, DriverSettings settings, Logins logins, Deployment.Names names) {
    this.target = target;
    this.logins = logins;
    login = logins.take(target, settings, names);
  }

  Commands commands(Lease lease) {
    return new Commands(login, views, target, lease);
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
    Commands commands = commands(lease);
    // MongoDB joins a misspelt collection as an empty one.
    Map<String, String> missing = query.joined();
    List<String> names = new ArrayList<>(missing.keySet());
    if (views.isAging(query.collection())) {
      names.add(query.collection());
    }
    Deferred<List<CollectionInfo>> listed =
        commands.defer(own -> new MongoCatalog(own).collections(names));
    boolean found =
        names.isEmpty()
            ? copy(lease, command, sink)
            : listed.during(() -> copy(lease, command, sink));
    if (!missing.isEmpty()) {
      listed.get().forEach(known -> missing.remove(known.name()));
    }
    if (found) {
      missing.forEach(
          (name, stage) -> sink.note(stage + " found nothing: there is no collection " + name));
    } else if (missing.isEmpty()) {
      new EmptyResults(commands, query).reasons().forEach(sink::note);
    } else {
      throw new MongoCatalog(commands).unknown(missing.keySet().iterator().next());
    }
  }

  /** Returns whether there was a document. */
  private boolean copy(Lease lease, BsonDocument command, RowSink sink) {
    return commands(lease).read(command, (document, masked) -> offer(document, masked, sink));
  }

  private static boolean offer(RawBsonDocument document, boolean masked, RowSink sink) {
    if (masked) {
      Set<String> paths = new LinkedHashSet<>();
      MaskExpression.find(document, "", paths);
      sink.masked(paths);
    }
    if (document.getByteLength() < LARGE_DOCUMENT) {
      return sink.item(ExtendedJson.write(document));
    }
    synchronized (LARGE_DOCUMENT_TURN) {
      return sink.item(ExtendedJson.write(document));
    }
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
    JsonNode build = commands(lease).admin().ask(doc("buildInfo", 1));
    // A missing login shows only in a command that needs it.
    new MongoCatalog(commands(lease)).requireDatabase();
    return "MongoDB " + build.path("version").asText();
  }

  @Override
  public List<Database> databases(Lease lease) {
    return new MongoCatalog(commands(lease)).databases();
  }

  @Override
  public Catalog catalog(Lease lease, CatalogRequest request) {
    return new CollectionReader(commands(lease), request).read();
  }

  @Override
  public Planner planner(Lease lease, Tables tables) {
    return new MongoPlanner(commands(lease), tables);
  }

  @Override
  public Optional<String> createIndex(Table table, List<Index.Key> keys) {
    return MongoPlanner.createIndex(NewIndex.of(table, keys));
  }

  @Override
  public Diagnostics diagnostics() {
    return new MongoDiagnostics(login, views, target);
  }

  @Override
  public Account account(Lease lease) {
    return MongoAccounts.read(commands(lease));
  }

  @Override
  public void warmUp(Lease lease) {
    Query.find(
        new Find("warm", "{_id: {$in: [1, 0.5, 'a', ISODate('2024-03-01')]}}", "", "", 0), 1);
    BsonDocument probe =
        BsonDocument.parse("{aggregate: 1, pipeline: [{$currentOp: {}}, {$limit: 1}]}");
    // One login first, so that a wrong password is tried only once.
    commands(lease).admin().list(probe);
    Deferred.inEveryLane(lease, own -> commands(own).admin().list(probe));
  }

  @Override
  public void close() {
    logins.giveBack(login);
  }
}
