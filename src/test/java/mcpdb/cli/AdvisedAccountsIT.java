package mcpdb.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.redis.Admin;
import mcpdb.engine.redis.RedisDatabase;
import mcpdb.testing.AdvisedAccount;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the statements that doctor prints, and then every tool through the account that they make.
 */
class AdvisedAccountsIT {
  private static final String TABLES =
      """
      create table customer (id int primary key, name varchar(40));
      create table orders (id int primary key, customer_id int, total int, foreign key (customer_id) references customer (id));
      insert into customer values (1, 'Ada'), (2, 'Li');
      insert into orders values (1, 1, 50), (2, 2, 700);
      create view large_orders as select id, total from orders where total > 100""";
  private static final Request JOIN =
      Request.of("find_joins", "tables", List.of("orders", "customer"));
  private static final Request COMPARISON =
      Request.of("compare_schemas", "other_connection", "admin");

  private final Incidents.Scene scene = new Incidents.Scene();

  @AfterEach
  void dropTheAccount() {
    scene.close();
  }

  private static void assertServed(String admin, Map<Request, String> own) {
    AdvisedAccount.assertServesEveryTool(
        admin, Urls.withLogin(admin, "mcp_reader", "test-pw"), own);
  }

  /** The function's source holds 119. */
  private static Map<Request, String> sqlCalls() {
    Request plan =
        Request.of(
            "explain_query", "query", "select * from large_orders l join orders o on o.id = l.id");
    return new LinkedHashMap<>(
        Map.of(
            Request.query("select total from large_orders"),
            "700",
            Request.of("describe_table", "tables", "large_orders"),
            "> 100",
            Request.of("describe_table", "tables", "net_price"),
            "119",
            Request.of("sample_table", "table", "large_orders", "profile", true),
            "700",
            JOIN,
            "customer_id",
            plan,
            "orders",
            plan.with("analyze", true),
            "orders",
            COMPARISON,
            "no differences"));
  }

  /** Returns what doctor printed. */
  private String createOnPostgres(String url) {
    PostgresDatabase engine = PostgresDatabase.INSTANCE;
    engine.execute(
        url,
        TABLES,
        """
      create extension pg_stat_statements;
      create schema "Sales EU"; create table "Sales EU".visit (id serial primary key);
      create function net_price(gross int) returns int immutable language sql as 'select gross * 100 / 119'""");
    String advice = Incidents.advisedAccount(url);
    // Before version 15 every role may create tables in public, and ending that is a step of its
    // own.
    engine.execute(url, advice.replace("-- REVOKE", "REVOKE"));
    scene.afterwards(() -> engine.execute(url, "drop owned by mcp_reader; drop role mcp_reader"));
    return advice;
  }

  @Test
  void postgres() {
    String url = PostgresDatabase.INSTANCE.fresh();
    createOnPostgres(url);
    assertServed(url, sqlCalls());
  }

  /** It has no pg_read_all_data. */
  @Test
  void postgres12() {
    String url = scene.keep(new LocalServer("postgres12")).url();
    assertThat(createOnPostgres(url)).endsWith("\n-- REVOKE CREATE ON SCHEMA public FROM PUBLIC;");
    assertServed(url, sqlCalls());
  }

  static Stream<Named<MysqlDatabase>> flavours() {
    return Stream.of(MysqlDatabase.MYSQL, MysqlDatabase.MARIADB)
        .map(engine -> Named.of(engine.name(), engine));
  }

  @ParameterizedTest
  @MethodSource("flavours")
  void mysql(MysqlDatabase engine) {
    String url =
        engine.fresh(
            TABLES,
            "create function net_price(gross int) returns int deterministic no sql return gross * 100 div 119",
            "create trigger rounded before insert on orders for each row set new.total = round(new.total, -1)");
    engine.execute(url, Incidents.advisedAccount(url));
    scene.afterwards(() -> engine.execute(url, "drop user mcp_reader"));
    Map<Request, String> calls = sqlCalls();
    calls.put(Request.of("describe_table", "tables", "orders"), "triggers not checked");
    assertServed(url, calls);
  }

  /**
   * This build has no CREATE USER. ClickhouseIncidentsIT holds its declared account to the printed
   * grants.
   */
  @Test
  void clickhouse() {
    ClickhouseDatabase engine = ClickhouseDatabase.INSTANCE;
    String other = engine.fresh("create database incidents");
    scene.afterwards(
        () ->
            engine.execute(other, "drop database incidents", "drop function if exists net_price"));
    String url = Urls.withDatabase(other, "incidents");
    engine.execute(
        url,
        "create table customer (id UInt64, name String) engine MergeTree order by id",
        "create table orders (id UInt64, customer_id UInt64, total Int32) engine MergeTree order by id",
        "insert into customer values (1, 'Ada'), (2, 'Li')",
        "insert into orders values (1, 1, 50), (2, 2, 700)",
        "create view large_orders as select id, total from orders where total > 100",
        "create function net_price as gross -> gross * 100 / 119",
        "create dictionary names (id UInt64, name String) primary key id source(clickhouse(db 'incidents' table 'customer')) layout(flat()) lifetime(0)",
        "system flush logs");
    Map<Request, String> calls = sqlCalls();
    calls.put(Request.query("select dictGet('incidents.names', 'name', 1)"), "Ada");
    String reader = Urls.withLogin(url, "mcp_reader", "pw");
    AdvisedAccount.assertServesEveryTool(url, reader, calls);
    try (Incidents incidents = new Incidents(reader)) {
      // The server counts denials when such an account lists its functions.
      incidents.client().call("describe_table", "tables", "net_price").ok();
      assertThat(incidents.diagnose("topic", "activity")).doesNotContain("ACCESS_DENIED was");
    }
  }

  @Test
  void mongodb() {
    MongoTestDatabase engine = MongoTestDatabase.INSTANCE;
    String url =
        engine.create(
            "{insert: 'customer', documents: [{_id: 1, name: 'Ada'}]}",
            "{profile: 1, slowms: 100}",
            "{insert: 'orders', documents: [{customer_id: 1, total: 700}]}",
            "{createIndexes: 'orders', indexes: [{key: {customer_id: 1}, name: 'by_customer'}]}",
            "{create: 'large_orders', viewOn: 'orders', pipeline: [{$match: {total: {$gt: 100}}}]}");
    MongoDatabase admin = engine.admin().getDatabase("admin");
    MongoTestDatabase.createAdvisedAccount(admin, Incidents.advisedAccount(url));
    scene.afterwards(
        () ->
            MongoTestDatabase.run(admin, "{dropUser: 'mcp_reader'}", "{dropRole: 'mcp_monitor'}"));
    Request plan = Request.of("explain_query", "table", "orders", "query", "{customer_id: 1}");
    assertServed(
        url,
        Map.of(
            Request.of("find_documents", "collection", "large_orders"),
            "700",
            Request.of(
                "aggregate",
                "collection",
                "orders",
                "pipeline",
                "[{$lookup: {from: 'customer', localField: 'customer_id', foreignField: '_id', as: 'by'}}]"),
            "Ada",
            Request.of("describe_table", "tables", "large_orders"),
            "$gt",
            JOIN,
            "$lookup",
            plan,
            "by_customer",
            plan.with("analyze", true),
            "by_customer",
            COMPARISON,
            "no differences"));
  }

  private void assertRedisServed(String url) {
    Admin admin = scene.keep(new Admin(url));
    admin.script(
        "HSET customer name Ada",
        "RPUSH orders 50 700",
        "XADD events * kind paid",
        "XGROUP CREATE events billing 0",
        Incidents.advisedAccount(url));
    scene.afterwards(() -> admin.script("ACL DELUSER mcp_reader", "FLUSHDB"));
    assertServed(
        url,
        Map.of(
            RedisDatabase.command("HGET customer name"),
            "Ada",
            RedisDatabase.command("LRANGE orders 0 -1"),
            "700",
            RedisDatabase.command("MEMORY USAGE orders"),
            "",
            RedisDatabase.command("MEMORY STATS"),
            "peak.allocated",
            RedisDatabase.command("LATENCY LATEST"),
            "",
            RedisDatabase.command("ROLE"),
            "master",
            Request.of("describe_table", "tables", "events"),
            "kind"));
  }

  @Test
  void redis() {
    assertRedisServed(RedisDatabase.REDIS.fresh(13));
  }

  /** It rejects a rule for a subcommand that it does not know. */
  @Test
  void redis70() {
    String url = scene.keep(new LocalServer("redis70")).url();
    assertThat(Admin.once(url, "INFO", "server").toString()).contains("redis_version:7.0.");
    assertRedisServed(url);
  }

  @Test
  void valkey() {
    assertRedisServed(RedisDatabase.VALKEY.fresh(13));
  }
}
