package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/** The health of a server, or of each primary of a cluster. */
record RedisDiagnostics(Nodes nodes) implements Diagnostics {
  private static final long BIG_KEY_BYTES = 50 << 20;
  private static final long WASTED_BYTES = 256 << 20;
  private static final int KEYS_WEIGHED = 10_000;
  private static final int LARGEST = 5;

  /**
   * The probe is given the node, and the words that name it in a finding. A node that is down is a
   * finding too.
   */
  private <T> Observed<T> onEach(Lease lease, BiFunction<Node, String, Observed<T>> probe) {
    List<Node> primaries = nodes.primaries(lease);
    List<Observed<T>> parts = new ArrayList<>();
    Consumer<Node> observe =
        node -> parts.add(probe.apply(node, primaries.size() > 1 ? " on " + node.endpoint() : ""));
    String remedy = "Check that it runs; CLUSTER NODES shows how the others see it.";
    for (Endpoint down : Nodes.visit(primaries, observe)) {
      parts.add(Observed.only(Finding.critical("node " + down + " does not answer", remedy)));
    }
    return Observed.all(parts.stream());
  }

  private <T> Observed<T> fromInfo(
      Lease lease, String what, BiFunction<Info, String, Observed<T>> judge) {
    return onEach(
        lease,
        (node, where) ->
            node.send(lease, Command.of("INFO"))
                .observe(what, "+info", response -> judge.apply(response.info(), where)));
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    return onEach(lease, (node, where) -> Clients.read(lease, node, where));
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    return Observed.only(
        Finding.absent(
            "There are no locks: commands run one at a time. slow_queries shows those that held up the rest, and activity the clients that wait."));
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return onEach(
        lease, (node, where) -> SlowLog.read(lease, node, KeyRules.of(nodes, lease), where));
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    return Observed.only(Finding.absent("There are no indexes: a key is found by its name."));
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    return fromInfo(lease, "memory", RedisDiagnostics::memory)
        .and(Observed.attempt("large keys", "", () -> largest(lease)));
  }

  private static Observed<StoredObject> memory(Info info, String where) {
    String policy = info.text("maxmemory_policy");
    long used = info.number("used_memory");
    long limit = info.number("maxmemory");
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    if (limit > 0 && policy.startsWith("allkeys")) {
      // A cache is meant to be full.
      findings.add(
          Finding.info(
              "memory"
                  + where
                  + " ("
                  + policy
                  + "): "
                  + Texts.bytes((double) used)
                  + " of "
                  + Texts.bytes((double) limit)));
    } else {
      gauges.add(
          new Gauge(
              Gauge.Kind.MEMORY,
              "memory" + where + " (" + (limit > 0 ? policy : "no maxmemory") + ")",
              (double) used,
              (double) (limit > 0 ? limit : info.number("total_system_memory")),
              "Writes fail when it is full. Remove or expire large keys, or give it more memory."));
    }
    if (info.number("evicted_keys") > 0) {
      findings.add(
          Finding.warning(
              Texts.count(info.number("evicted_keys"), "key")
                  + " evicted"
                  + where
                  + " in the "
                  + info.uptime()
                  + " since the start",
              "Unless this is a cache, that is lost data: raise maxmemory."));
    }
    if (info.numbered("db").size() > 1) {
      findings.add(
          Finding.info(
              "memory is that of all "
                  + info.numbered("db").size()
                  + " databases in use; the largest keys are this one's"));
    }
    long wasted = info.number("used_memory_rss") - used;
    if (wasted > Math.max(WASTED_BYTES, used / 2)) {
      findings.add(
          Finding.warning(
              "the process"
                  + where
                  + " holds "
                  + Texts.bytes((double) wasted)
                  + " beyond its data, as after many deletions",
              "CONFIG SET activedefrag yes"));
    }
    for (String status :
        List.of("rdb_last_bgsave_status", "aof_last_write_status", "aof_last_bgrewrite_status")) {
      if (info.text(status).equals("err")) {
        findings.add(
            Finding.critical(
                "saving to disk fails" + where + " (" + status + ":err), which can stop all writes",
                "Check the disk's space and rights, and the server's log."));
      }
    }
    return new Observed<>(List.of(), gauges, findings);
  }

  private Observed<StoredObject> largest(Lease lease) {
    KeyScan scan = KeyScan.of(nodes, lease, "*", key -> true, KEYS_WEIGHED);
    List<Response> sizes =
        nodes.readEach(lease, scan.keys(), key -> Command.of("MEMORY", "USAGE", key));
    if (!sizes.isEmpty() && sizes.stream().allMatch(Response::failed)) {
      return sizes.get(0).observe("large keys", "+memory|usage", unused -> Observed.of(List.of()));
    }
    List<Key> largest =
        Key.inspect(
            nodes,
            lease,
            IntStream.range(0, sizes.size())
                .boxed()
                .filter(i -> sizes.get(i).number() > 0)
                .sorted(Comparator.comparingLong(i -> -sizes.get(i).number()))
                .limit(LARGEST)
                .map(scan.keys()::get)
                .toList());
    List<Finding> findings = new ArrayList<>();
    List<StoredObject> objects = new ArrayList<>();
    for (Key key : largest) {
      String name = BinaryText.name(key.name());
      objects.add(
          new StoredObject(name, key.bytes(), key.type().equals("string") ? -1 : key.length()));
      if (key.bytes() >= BIG_KEY_BYTES && findings.isEmpty()) {
        findings.add(
            Finding.warning(
                "big key: the "
                    + key.type()
                    + " "
                    + name
                    + " takes "
                    + Texts.bytes((double) key.bytes()),
                "Reading or deleting it whole holds up every client. Split it, or remove it with UNLINK."));
      }
    }
    if (scan.share() < 1) {
      String sample = Texts.percent(scan.share()) + " of " + scan.total();
      findings.add(Finding.info("the largest keys are those of a sample: " + sample));
    }
    return new Observed<>(objects, List.of(), findings);
  }

  @Override
  public Observed<Void> replication(Lease lease) {
    Observed<Void> replicas = fromInfo(lease, "replication", RedisDiagnostics::replicas);
    if (!nodes.isCluster(lease)) {
      return replicas;
    }
    Response state = nodes.ask(lease, Command.of("CLUSTER", "INFO"));
    return replicas.and(
        state.observe("the cluster's state", "+cluster|info", RedisDiagnostics::cluster));
  }

  private static Observed<Void> cluster(Response response) {
    Info info = response.info();
    String state =
        "cluster state "
            + info.text("cluster_state")
            + ": "
            + info.number("cluster_slots_ok")
            + " of 16384 slots served, "
            + Texts.count(info.number("cluster_known_nodes"), "node");
    return Observed.only(
        info.text("cluster_state").equals("ok") && info.number("cluster_slots_ok") == 16_384
            ? Finding.info(state)
            : Finding.critical(state, "CLUSTER NODES shows which nodes have failed."));
  }

  private static Observed<Void> replicas(Info info, String where) {
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    String remedy = "Check the network between them, and both servers' logs.";
    if (!info.text("master_host").isEmpty()) {
      String primary = info.text("master_host") + ":" + info.text("master_port");
      findings.add(
          info.text("master_link_status").equals("up")
              ? Finding.info(
                  "this is a replica of "
                      + primary
                      + ", last heard from "
                      + info.number("master_last_io_seconds_ago")
                      + " s ago")
              : Finding.critical(
                  "this replica's link to "
                      + primary
                      + " is down"
                      + (info.number("master_sync_in_progress") > 0
                          ? " while it resynchronises"
                          : "")
                      + ", so its data is stale",
                  remedy));
    }
    for (Info replica : info.numbered("slave").values()) {
      String name = "replica " + replica.text("ip") + ":" + replica.text("port");
      if (replica.text("state").equals("online")) {
        gauges.add(
            new Gauge(
                Gauge.Kind.REPLICATION_LAG,
                name
                    + " ("
                    + Texts.bytes(
                        (double)
                            Math.max(
                                0, info.number("master_repl_offset") - replica.number("offset")))
                    + " behind)",
                (double) replica.number("lag"),
                0,
                remedy));
      } else {
        findings.add(
            Finding.warning(
                name + " is still synchronising" + where + " (" + replica.text("state") + ")",
                remedy));
      }
    }
    return new Observed<>(List.of(), gauges, findings);
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return Command.of("FT.DROPINDEX", index).toString();
  }
}
