package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Route;
import mcpdb.testing.Calls;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import mcpdb.testing.Urls;
import org.bson.BsonDocument;
import org.bson.Document;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The MongoDB test server. */
public final class MongoTestDatabase implements TestDatabase {
  public static final MongoTestDatabase INSTANCE = new MongoTestDatabase();

  private static final String PASSWORD = "test-admin";
  private static final String SLOW_MARK = "slowRead" + ProcessHandle.current().pid();

  private final AtomicInteger created = new AtomicInteger();
  private String server;
  private MongoClient admin;
  private String url;
  private boolean hasHugeDocuments;

  private MongoTestDatabase() {}

  /** An administrator's own client. */
  public synchronized MongoClient admin() {
    if (admin == null) {
      server =
          Servers.url(
              "mongodb",
              () ->
                  new GenericContainer<>("mongo:8")
                      .withEnv("MONGO_INITDB_ROOT_USERNAME", "admin")
                      .withEnv("MONGO_INITDB_ROOT_PASSWORD", PASSWORD)
                      .withExposedPorts(27017)
                      .waitingFor(Wait.forLogMessage(".*Waiting for connections.*", 2)),
              "mongodb://admin:" + PASSWORD + "@%s");
      if (Urls.target(server).user().isEmpty()) {
        try (MongoClient first = MongoClients.create(server)) {
          run(
              first.getDatabase("admin"),
              "{createUser: 'admin', pwd: '" + PASSWORD + "', roles: ['root']}");
        } catch (MongoCommandException e) {
          // An earlier run has made it.
        }
        server = Urls.withLogin(server, "admin", PASSWORD);
      }
      if (!server.contains("authSource")) {
        server =
            Urls.withDatabase(server, "admin")
                + (server.contains("?") ? "&" : "?")
                + "authSource=admin";
      }
      admin = MongoClients.create(server);
    }
    return admin;
  }

  /** A new database, in which the commands have run. Returns an administrator's URL for it. */
  public String create(String... commands) {
    String name = "t" + ProcessHandle.current().pid() + "_" + created.incrementAndGet();
    run(admin().getDatabase(name), commands);
    return Urls.withDatabase(server, name);
  }

  public MongoDatabase open(String databaseUrl) {
    return admin().getDatabase(Urls.target(databaseUrl).database());
  }

  /** Runs commands, which the library's own reader parses. */
  public static void run(MongoDatabase database, String... commands) {
    for (String command : commands) {
      assertThat(database.runCommand(BsonDocument.parse(command))).doesNotContainKey("writeErrors");
    }
  }

  /**
   * The command that fills a collection at the server; {@code document} may use the number {@code
   * $n}.
   */
  public static String fill(String collection, int count, String document) {
    // A facet gives one document from none; $documents needs MongoDB 5.1.
    return "{aggregate: 'none', cursor: {}, pipeline: [{$facet: {n: [{$limit: 1}]}}, {$set: {n: {$range: [0, "
        + count
        + "]}}}, {$unwind: '$n'}, {$replaceWith: "
        + document
        + "}, {$out: '"
        + collection
        + "'}]}";
  }

  /**
   * Adds an account that lives in the URL's database, and returns its URL, which has no authSource.
   */
  public String account(String databaseUrl, String user, String roles) {
    run(
        open(databaseUrl),
        "{createUser: '" + user + "', pwd: '" + READER_PASSWORD + "', roles: " + roles + "}");
    return login(databaseUrl, user);
  }

  /** The URL of a new account that may only find in these collections. One for each database. */
  String narrowAccount(String databaseUrl, String... collections) {
    MongoDatabase database = open(databaseUrl);
    String privilege =
        "{resource: {db: '" + database.getName() + "', collection: '%s'}, actions: ['find']}";
    run(
        database,
        Stream.of(collections)
            .map(privilege::formatted)
            .collect(joining(",", "{createRole: 'narrow', roles: [], privileges: [", "]}")));
    return account(databaseUrl, "narrow", "['narrow']");
  }

  private static String login(String databaseUrl, String user) {
    return Urls.withLogin(databaseUrl, user, READER_PASSWORD)
        .replaceFirst("[?&]authSource=\\w+$", "");
  }

  @Override
  public synchronized String url() {
    if (url == null) {
      url =
          create(
              "{insert: 'people', documents: [{_id: 1, name: 'Ada'}, {_id: 2, name: 'Li'}]}",
              fill(
                  "big",
                  1_000_000,
                  "{_id: '$n', label: {$concat: ['label ', {$toString: '$n'}]}}"));
      account(url, "reader", "['read']");
    }
    return url;
  }

  @Override
  public Optional<String> readerUrl() {
    return Optional.of(login(url(), "reader"));
  }

  static MongoDriver driver(ConnectionTarget target) {
    return new MongoDriver(target, Calls.settings(), new Logins(), Deployment.Names.SYSTEM);
  }

  static ConnectionTarget with(ConnectionTarget target, Route route, Credential credential) {
    return new ConnectionTarget(
        target.engine(),
        target.scheme(),
        target.endpoints(),
        route,
        target.user(),
        credential,
        target.database(),
        target.tls(),
        target.options());
  }

  static Request find(String collection, String filter) {
    return Request.of("find_documents", "collection", collection, "filter", filter);
  }

  static Request aggregate(String collection, String pipeline) {
    return Request.of("aggregate", "collection", collection, "pipeline", pipeline);
  }

  @Override
  public Request smallRead() {
    return find("people", "{_id: 1}");
  }

  @Override
  public Request bigRead() {
    return find("big", "{}");
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(
        find(
            "big",
            "{$expr: {$eq: ['"
                + SLOW_MARK
                + "', {$reduce: {input: {$range: ['$_id', {$add: ['$_id', 1000]}]}, initialValue: 0, in: {$add: ['$$value', 1]}}}]}}"));
  }

  @Override
  public Optional<Integer> slowReadsRunning() {
    return Optional.of(operations("command.filter.$expr.$eq", SLOW_MARK).size());
  }

  /** The running operations and idle cursors, of any account, that have this value. */
  List<Document> operations(String field, String value) {
    return admin()
        .getDatabase("admin")
        .aggregate(
            List.of(
                BsonDocument.parse("{$currentOp: {allUsers: true, idleCursors: true}}"),
                Documents.doc("$match", Documents.doc(field, value))))
        .into(new ArrayList<>());
  }

  @Override
  public synchronized List<Request> hugeReads() {
    if (!hasHugeDocuments) {
      for (int i = 0; i < 3; i++) {
        open(url())
            .getCollection("huge", BsonDocument.class)
            .insertOne(Documents.doc("_id", i, "text", "x".repeat(16_700_000)));
      }
      hasHugeDocuments = true;
    }
    return List.of(
        find("huge", "{}"),
        aggregate(
            "huge",
            "[{$limit: 1}, {$project: {text: {$substrBytes: ['$text', 0, 5000000]}, n: {$range: [0, 200]}}}, {$unwind: '$n'}]"),
        aggregate(
            "huge",
            "[{$project: {text: {$replaceAll: {input: '$text', find: 'xx', replacement: '\\u0001'}}}}]"),
        aggregate("big", "[{$group: {_id: null, all: {$push: '$_id'}}}]"));
  }

  @Override
  public List<Request> writes() {
    return List.of(
        aggregate("people", "[{$out: 'copy'}]"),
        aggregate("people", "[{\"\\u0024out\": \"copy\"}]"),
        aggregate("people", "[{$set: {name: 'x'}}, {$merge: {into: 'people'}}]"),
        aggregate(
            "people",
            "[{$facet: {a: [{$unionWith: {coll: 'people', pipeline: [{$out: 'copy'}]}}]}}]"),
        find("people", "{$or: [{$where: 'true'}]}"),
        Request.of(
            "explain_query", "table", "people", "query", "[{$out: 'copy'}]", "analyze", true));
  }

  @Override
  public void writePastLayerOne() {
    try (MongoDriver driver = driver(Urls.target(url()))) {
      Commands commands = driver.commands(Calls.started());
      for (String write :
          List.of(
              "{aggregate: 'people', pipeline: [{$out: 'copy'}], cursor: {}}",
              "{aggregate: 'people', pipeline: [{$set: {name: 'x'}}, {$merge: 'people'}], cursor: {}}",
              "{explain: {aggregate: 'people', pipeline: [{$out: 'copy'}], cursor: {}}}",
              "{delete: 'people', deletes: [{q: {}, limit: 0}]}",
              "{drop: 'people'}",
              "{profile: 2}")) {
        assertThatThrownBy(() -> commands.ask(BsonDocument.parse(write)))
            .hasMessageContaining("known to be a read");
        assertThatThrownBy(
                () -> commands.stream(BsonDocument.parse(write), Commands.OWN, document -> true))
            .hasMessageContaining("known to be a read");
      }
    }
  }

  @Override
  public Object fingerprint() {
    MongoDatabase database = open(url());
    return List.of(
        database.listCollectionNames().into(new TreeSet<>()),
        database.getCollection("people").find().into(new ArrayList<>()));
  }

  /** Runs the shell's calls that doctor prints as the commands that they stand for. */
  public static void createAdvisedAccount(MongoDatabase admin, String advice) {
    assertThat(advice).endsWith("?authSource=admin");
    Pattern.compile("(?s)getSiblingDB\\(\"admin\"\\)\\.(createRole|createUser)\\(\\{\\w+(.*?]})\\)")
        .matcher(advice.replace("passwordPrompt()", "'test-pw'"))
        .results()
        .forEach(call -> run(admin, "{" + call.group(1) + call.group(2)));
  }
}
