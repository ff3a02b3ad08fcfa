package mcpdb.engine.redis;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Account;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.KeyValueDriver;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ReadOnlyCommandValidator;

/** Redis or Valkey, for one database. */
final class RedisDriver implements KeyValueDriver {
  private final ConnectionTarget target;
  private final Nodes nodes;
  private final CommandRunner runner;
  private final KeyCatalog catalog;

  RedisDriver(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    nodes = new Nodes(target, settings);
    runner = new CommandRunner(nodes);
    catalog = new KeyCatalog(nodes);
  }

  @Override
  public void command(Lease lease, List<String> words, RowSink sink) {
    runner.run(lease, ReadOnlyCommandValidator.validate(words), sink);
  }

  @Override
  public String version(Lease lease) {
    boolean cluster = nodes.isCluster(lease);
    Response hello = nodes.ask(lease, Command.of("HELLO", 2));
    Map<String, Object> server = hello.pairs();
    return ("valkey".equals(server.get("server")) ? "Valkey " : "Redis ")
        + (hello.failed()
            ? nodes.ask(lease, Command.of("INFO", "server")).info().text("redis_version")
            : server.get("version"))
        + (cluster ? " cluster" : "replica".equals(server.get("role")) ? " replica" : "");
  }

  /** Those that hold keys, and this one. */
  @Override
  public List<Database> databases(Lease lease) {
    List<Node> primaries = nodes.primaries(lease);
    int own = Integer.parseInt(nodes.database());
    Map<Integer, Long> keys = new TreeMap<>(Map.of(own, 0L));
    for (Node node : primaries) {
      Response keyspace = node.send(lease, Command.of("INFO", "keyspace"));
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
  public Catalog catalog(Lease lease, CatalogRequest request) {
    return catalog.read(lease, request);
  }

  /** A scan's order is that of a hash table, so it is spread already. */
  @Override
  public void sample(Lease lease, Table table, boolean spread, RowSink sink) {
    new Sampler(nodes, catalog).sample(lease, table, sink);
  }

  @Override
  public Diagnostics diagnostics() {
    return new RedisDiagnostics(nodes);
  }

  @Override
  public Account account(Lease lease) {
    return Rights.read(nodes, lease, target);
  }

  @Override
  public void warmUp(Lease lease) {
    runner.warmUp(lease);
  }

  @Override
  public void close() {
    nodes.close();
  }
}
