package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.Topic;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.validation.keyvalue.Command;

/** The health of a server, or of each primary of a cluster. */
record RedisDiagnostics(Nodes nodes) implements Diagnostics {
  private static final Rules RULES = new Rules(RedisDiagnostics.class, "rules.txt");
  private static final Command INFO = Command.of("INFO", "ALL");
  private static final Command CLIENTS = Command.of("CLIENT", "LIST");
  private static final Command LATENCY = Command.of("LATENCY", "LATEST");
  private static final Command CLUSTER = Command.of("CLUSTER", "INFO");

  private static final long HARMFUL_MILLIS = 100;
  private static final long RECENT_SECONDS = 3600;

  /** One node's answers. {@code where} names it in a finding. */
  record Reading(Node node, String where, Map<Command, Response> answers) {
    Response answer(Command command) {
      return requireNonNull(answers.get(command));
    }

    Info info() {
      return answer(INFO).info();
    }

    Info infoIfAllowed() {
      return answer(INFO).failed() ? new Info(Map.of()) : info();
    }
  }

  private record Readings(List<Reading> up, List<Endpoint> down) {
    Observed<?> each(Function<Reading, Observed<?>> judge) {
      return Observed.all(up.stream().map(judge));
    }
  }

  @Override
  public List<Checked> examine(Lease lease, Examination wanted) {
    HealthChecks checks = new HealthChecks(lease, wanted, grant("+info"));
    KeyRules rules = KeyRules.of(nodes, lease);
    Deferred<Readings> all = checks.read(own -> read(own, wanted.topics()));
    checks.add(Topic.LOCKS, "long scripts", all, read -> read.each(RedisDiagnostics::script));
    checks.absent(
        Topic.LOCKS,
        "There are no locks: commands run one at a time. slow_queries shows those that held up the rest, and activity the clients that wait.");
    checks.add(
        Topic.ACTIVITY,
        "clients",
        all,
        grant("+client|list"),
        read ->
            read.each(node -> Clients.judge(node.answer(CLIENTS).orThrow().text(), node.where())));
    checks.add(
        Topic.SLOW_QUERIES,
        "the slow log",
        all,
        grant("+slowlog|get"),
        read -> read.each(node -> SlowLog.judge(node, rules, wanted.seconds())));
    checks.add(
        Topic.SLOW_QUERIES,
        "command times",
        all,
        read -> read.each(RedisDiagnostics::commandTimes));
    checks.add(
        Topic.SLOW_QUERIES,
        "latency events",
        all,
        grant("+latency|latest"),
        read -> read.each(RedisDiagnostics::latency));
    checks.absent(Topic.INDEXES, "There are no indexes: a key is found by its name.");
    checks.add(Topic.STORAGE, "memory", all, read -> read.each(RedisDiagnostics::memory));
    checks.add(
        Topic.STORAGE,
        "big keys, TTLs and stream backlogs",
        all,
        grant("+scan +memory|usage"),
        read -> read.each(node -> new KeySurvey(lease, node, rules, nodes.database()).observe()));
    checks.add(
        Topic.REPLICATION,
        "replicas",
        all,
        read -> read.each(node -> Replication.replicas(node.info(), node.where())));
    if (nodes.isCluster(lease)) {
      checks.add(
          Topic.REPLICATION,
          "the cluster's state",
          all,
          grant("+cluster|info"),
          read -> read.each(node -> Replication.cluster(node.answer(CLUSTER).info())));
    }
    checks.add(
        RULES,
        "counters",
        all,
        grant("+info"),
        read -> read.up().stream().map(RedisDiagnostics::figures).toList());
    wanted
        .topics()
        .forEach(
            topic ->
                checks.add(
                    topic,
                    "",
                    all,
                    read ->
                        Observed.findings(
                            read.down().stream()
                                .map(
                                    down ->
                                        Finding.critical(
                                            "node " + down + " does not answer",
                                            "Check that it runs; CLUSTER NODES shows how the others see it."))
                                .toList())));
    return checks.run();
  }

  private static Function<ToolException, String> grant(String right) {
    return failure ->
        failure.getMessage().startsWith("NOPERM") ? "ACL SETUSER <user> " + right : "";
  }

  /** One round trip to each node. */
  private Readings read(Lease lease, Set<Topic> topics) {
    List<Command> commands = new ArrayList<>(List.of(INFO));
    Map.of(
            Topic.ACTIVITY,
            List.of(CLIENTS),
            Topic.SLOW_QUERIES,
            List.of(SlowLog.ENTRIES, SlowLog.SETTINGS, LATENCY),
            Topic.STORAGE,
            List.of(KeySurvey.SIZE, KeySurvey.FIRST_PAGE),
            Topic.REPLICATION,
            nodes.isCluster(lease) ? List.of(CLUSTER) : List.<Command>of())
        .forEach((topic, own) -> commands.addAll(topics.contains(topic) ? own : List.of()));
    List<Node> primaries = nodes.primaries(lease);
    List<Reading> up = new ArrayList<>();
    List<Endpoint> down =
        Nodes.visit(
            primaries,
            node -> {
              Iterator<Response> answers = node.send(lease, commands).iterator();
              Map<Command, Response> byCommand = new HashMap<>();
              commands.forEach(command -> byCommand.put(command, answers.next()));
              up.add(
                  new Reading(
                      node, primaries.size() > 1 ? " on " + node.endpoint() : "", byCommand));
            });
    return new Readings(up, down);
  }

  private static Map<String, String> figures(Reading node) {
    Info info = node.info();
    Map<String, String> figures = new HashMap<>();
    info.fields()
        .forEach(
            (name, value) ->
                figures.put(
                    name.toLowerCase(Locale.ROOT),
                    name.startsWith("errorstat_") ? info.nested(name).text("count") : value));
    figures.put("where", node.where());
    figures.put("uptime", info.text("uptime_in_seconds"));
    figures.put(
        "expiring_keys",
        String.valueOf(
            info.numbered("db").values().stream()
                .mapToLong(database -> database.number("expires"))
                .sum()));
    figures.put("unsaved_seconds", String.valueOf(now(info) - info.number("rdb_last_save_time")));
    return figures;
  }

  /** By the server's clock, in seconds. */
  static long now(Info info) {
    return info.number("server_time_usec") > 0
        ? info.number("server_time_usec") / 1_000_000
        : Instant.now().getEpochSecond();
  }

  private static Observed<?> script(Reading node) {
    return node.answer(INFO).is("BUSY")
        ? Observed.only(
            Finding.critical(
                "a script is running"
                    + node.where()
                    + " past busy-reply-threshold, so every command fails with BUSY",
                "SCRIPT KILL or FUNCTION KILL ends it, unless it has written."))
        : Observed.none();
  }

  private static Observed<?> commandTimes(Reading node) {
    Info info = node.info();
    Stream<StatementLoad> loads =
        info.fields().keySet().stream()
            .filter(
                name ->
                    name.startsWith("cmdstat_")
                        && !name.matches(
                            "cmdstat_(info|hello|auth|select|client|slowlog|latency|memory|config|command|acl|dbsize|cluster)\\b.*"))
            .map(
                name ->
                    StatementLoad.of(
                            name.substring("cmdstat_".length()).toUpperCase(Locale.ROOT)
                                + node.where(),
                            info.nested(name).number("calls"),
                            (double) info.nested(name).number("usec") / 1000)
                        .build());
    return Observed.of(
        Stream.<Object>concat(
                Stream.of(Period.since("the start", (double) info.number("uptime_in_seconds"))),
                loads)
            .toList());
  }

  /** Slow commands are in the slow log already. */
  private static Observed<?> latency(Reading node) {
    long now = now(node.info());
    return Observed.findings(
        node.answer(LATENCY)
            .orThrow()
            .elements()
            .filter(
                event ->
                    !event.at(0).text().endsWith("command")
                        && event.at(2).number() >= HARMFUL_MILLIS
                        && now - event.at(1).number() <= RECENT_SECONDS)
            .map(
                event ->
                    Finding.warning(
                        event.at(0).text()
                            + " held up every client"
                            + node.where()
                            + " for "
                            + event.at(2).number()
                            + " ms, "
                            + Texts.duration((double) (now - event.at(1).number()))
                            + " ago",
                        "LATENCY DOCTOR explains it."))
            .toList());
  }

  private static Observed<?> memory(Reading node) {
    Info info = node.info();
    String policy = info.text("maxmemory_policy");
    double used = (double) info.number("used_memory");
    double limit = (double) info.number("maxmemory");
    int databases = info.numbered("db").size();
    String subject =
        "memory"
            + node.where()
            + (databases > 1 ? " of all " + databases + " databases" : "")
            + " ("
            + (limit > 0 ? policy : "no maxmemory")
            + ")";
    // A cache is meant to be full.
    return limit > 0 && policy.startsWith("allkeys")
        ? Observed.only(
            Finding.info(subject + ": " + Texts.bytes(used) + " of " + Texts.bytes(limit)))
        : Observed.gauges(
            List.of(
                new Gauge(
                    Gauge.Kind.MEMORY,
                    subject,
                    used,
                    limit > 0 ? limit : (double) info.number("total_system_memory"),
                    "Writes fail when it is full. Remove or expire large keys, or give it more memory.")));
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return Command.of("FT.DROPINDEX", index).toString();
  }
}
