package mcpdb.engine.redis;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.Catalog;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Database;
import mcpdb.domain.RowSink;
import mcpdb.domain.Table;
import mcpdb.domain.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.KeyValueDriver;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ReadOnlyCommandValidator;

/** Redis or Valkey, for one database. */
final class RedisDriver implements KeyValueDriver {
  private final ConnectionTarget target;
  private final Nodes nodes;
  private final CommandRunner runner;
  private final KeyCatalog catalog;

  RedisDriver(ConnectionTarget target) {
    this.target = target;
    nodes = new Nodes(target);
    runner = new CommandRunner(nodes);
    catalog = new KeyCatalog(nodes);
  }

  @Override
  public void command(Call call, List<String> words, RowSink sink) {
    runner.run(call, ReadOnlyCommandValidator.validate(words), sink);
  }

  @Override
  public String version(Call call) {
    boolean cluster = nodes.isCluster(call);
    Response hello = nodes.ask(call, Command.of("HELLO", 2));
    Map<String, Object> server = Response.pairs(hello.list());
    return ("valkey".equals(server.get("server")) ? "Valkey " : "Redis ")
        + (hello.failed()
            ? nodes.ask(call, Command.of("INFO", "server")).info().text("redis_version")
            : server.get("version"))
        + (cluster ? " cluster" : "replica".equals(server.get("role")) ? " replica" : "");
  }

  /** Those that hold keys, and this one. */
  @Override
  public List<Database> databases(Call call) {
    List<Node> primaries = nodes.primaries(call);
    int own = target.database().isEmpty() ? 0 : Integer.parseInt(target.database());
    Map<Integer, Long> keys = new TreeMap<>(Map.of(own, 0L));
    for (Node node : primaries) {
      Response keyspace = node.send(call, Command.of("INFO", "keyspace"));
      if (keyspace.failed()) {
        return List.of(
            new Database(String.valueOf(own), false, "listing the others takes the right +info"));
      }
      keyspace
          .info()
          .numbered("db")
          .forEach((number, info) -> keys.merge(number, info.number("keys"), Long::sum));
    }
    return keys.entrySet().stream()
        .map(
            each ->
                new Database(each.getKey().toString(), false, Texts.count(each.getValue(), "key")))
        .toList();
  }

  @Override
  public Catalog catalog(Call call, CatalogRequest request) {
    return catalog.read(call, request);
  }

  /** A scan's order is that of a hash table, so it is spread already. */
  @Override
  public void sample(Call call, Table table, boolean spread, RowSink sink) {
    new Sampler(nodes, catalog).sample(call, table, sink);
  }

  @Override
  public Diagnostics diagnostics() {
    return new RedisDiagnostics(nodes);
  }

  @Override
  public Account account(Call call) {
    return Rights.read(nodes, call, target);
  }

  @Override
  public void warmUp(Call call) {
    nodes.isCluster(call);
    Replies.items(ReadOnlyCommandValidator.validate(List.of("PING")), List.of(""))
        .forEach(Json::parse);
  }

  @Override
  public void close() {
    nodes.close();
  }
}
