package mcpdb.benchmark;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Incidents;
import mcpdb.testing.Request;
import org.bson.BsonDocument;

/** The jobs on MongoDB. */
final class MongoJobs {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;
  private static final String CUSTOMER =
      "{_id: '$n', full_name: {$concat: ['Customer ', {$toString: '$n'}]}, email_address: {$concat: ['customer', {$toString: '$n'}, '@shop.example']}, home_country: {$arrayElemAt: ["
          + Json.write(Shop.COUNTRIES)
          + ", {$mod: [{$mod: [{$multiply: ['$n', '$n']}, 11]}, 7]}]}, last_login_at: {$toDate: {$add: [1770000000000, {$multiply: ['$n', 60000]}]}}}";
  private static final String ORDER =
      "{_id: '$n', account_id: {$mod: [{$multiply: ['$n', 7]}, "
          + Shop.CUSTOMERS
          + "]}, order_status: {$cond: [{$mod: ['$n', 100]}, 'shipped', 'open']}, tracking_code: {$concat: ['TR', {$toString: '$n'}]}, total_price: {$add: [5, {$mod: ['$n', 90]}]}}";

  private final String url =
      SERVER.create(
          MongoTestDatabase.fill("customer_account", Shop.CUSTOMERS, CUSTOMER),
          MongoTestDatabase.fill("sales_order", Shop.ORDERS, ORDER),
          "{createIndexes: 'sales_order', indexes: [{key: {account_id: 1}, name: 'by_account'}]}");
  private final MongoDatabase database = SERVER.open(url);

  private MongoJobs() {
    Shop.OTHER_TABLES.forEach(
        name ->
            MongoTestDatabase.run(
                database,
                MongoTestDatabase.fill(
                    name,
                    20,
                    "{_id: '$n', title: 'A title', body: 'A text', state: 'new', owner_id: '$n', created_at: '$$NOW'}")));
  }

  static Job.Workplace stage(Incidents.Scene scene) {
    MongoJobs shop = new MongoJobs();
    String reader =
        SERVER.account(shop.url, "reader", "['read', {role: 'clusterMonitor', db: 'admin'}]");
    return new Job.Workplace(
        "MongoDB",
        reader,
        Job.namesIn(CUSTOMER + ORDER + " customer_account sales_order"),
        List.of(Contestant.ours(reader), Contestant.MONGODB_MCP),
        List.of(shop.question(), shop.typo(), shop.tuning(), shop.incident(scene)));
  }

  private Job question() {
    List<?> pipeline =
        Json.list(
            Json.parse(
                """
    [{"$sort": {"_id": -1}}, {"$limit": 200},
     {"$lookup": {"from": "customer_account", "localField": "account_id", "foreignField": "_id", "as": "customer"}},
     {"$group": {"_id": {"$first": "$customer.home_country"}, "spent": {"$sum": "$total_price"}}},
     {"$sort": {"spent": -1}}, {"$limit": 3}]"""));
    String answer =
        database
            .getCollection("sales_order")
            .aggregate(
                pipeline.stream().map(stage -> BsonDocument.parse(Json.write(stage))).toList())
            .map(group -> group.get("_id") + ".*" + group.get("spent"))
            .into(new ArrayList<String>())
            .stream()
            .collect(joining(".*", "(?s)", ""));
    Request aggregate = Request.of("aggregate", "collection", "sales_order", "pipeline", pipeline);
    return new Job(
        Job.QUESTION,
        "In which three countries did customers spend the most on the last 200 orders?",
        List.of(answer),
        List.of(
            List.of(
                Request.of("list_tables"),
                Request.of("describe_table", "tables", List.of("customer_account", "sales_order")),
                aggregate),
            peer(
                Request.of("list-collections"),
                schemaOf("customer_account"),
                schemaOf("sales_order"),
                aggregate)));
  }

  private Job typo() {
    Map<String, Object> wrong =
        Map.of(
            "collection", "customer_account", "filter", Map.of("email", "customer42@shop.example"));
    Map<String, Object> right =
        Map.of(
            "collection",
            "customer_account",
            "filter",
            Map.of("email_address", "customer42@shop.example"));
    return new Job(
        Job.TYPO,
        wrong.toString(),
        List.of("Customer 42\\b"),
        List.of(
            List.of(new Request("find_documents", wrong), new Request("find_documents", right)),
            peer(
                new Request("find", wrong),
                schemaOf("customer_account"),
                new Request("find", right))));
  }

  private Job tuning() {
    Map<String, Object> filter = Map.of("tracking_code", "TR31337");
    return new Job(
        Job.TUNING,
        "Why is this slow on sales_order? " + filter,
        List.of("COLLSCAN", "by_account"),
        List.of(
            List.of(
                Request.of("explain_query", "table", "sales_order", "query", Json.write(filter))),
            peer(
                Request.of(
                    "explain",
                    "collection",
                    "sales_order",
                    "method",
                    List.of(Map.of("name", "find", "arguments", Map.of("filter", filter)))),
                Request.of("collection-indexes", "collection", "sales_order"))));
  }

  /**
   * A read that never ends, and sleeps so as to leave the processor to the contestants. The answer
   * is its number.
   */
  private Job incident(Incidents.Scene scene) {
    MongoDatabase admin = SERVER.admin().getDatabase("admin");
    scene.inBackground(
        () ->
            database
                .getCollection("sales_order")
                .find(BsonDocument.parse("{$where: 'sleep(1000) || false'}"))
                .first());
    List<BsonDocument> running =
        List.of(
            BsonDocument.parse("{$currentOp: {}}"),
            BsonDocument.parse(
                "{$match: {ns: '"
                    + database.getName()
                    + ".sales_order', secs_running: {$gte: 5}}}"));
    Object id =
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> admin.aggregate(running).first(), Objects::nonNull)
            .get("opid");
    scene.afterwards(() -> MongoTestDatabase.run(admin, "{killOp: 1, op: " + id + "}"));
    Object pipeline =
        Json.parse(
            """
    [{"$currentOp": {"allUsers": true}}, {"$match": {"active": true, "secs_running": {"$gte": 3}, "op": {"$ne": "none"}, "ns": {"$ne": "admin.$cmd"}}},
     {"$project": {"opid": 1, "secs_running": 1, "ns": 1, "command": 1, "planSummary": 1, "waitingForLock": 1}}]""");
    return new Job(
        Job.INCIDENT,
        "The shop hangs. Why?",
        List.of("\\b" + id + "\\b", "sales_order"),
        List.of(
            List.of(Request.of("diagnose")),
            List.of(
                Request.of(
                    "aggregate-db",
                    "connectionId",
                    "preconfigured",
                    "database",
                    "admin",
                    "pipeline",
                    pipeline))));
  }

  private static Request schemaOf(String collection) {
    return Request.of("collection-schema", "collection", collection);
  }

  /** The peer is told the database's name, which saves it a call. */
  private List<Request> peer(Request... calls) {
    return Stream.of(calls)
        .map(
            call -> call.with("connectionId", "preconfigured").with("database", database.getName()))
        .toList();
  }
}
