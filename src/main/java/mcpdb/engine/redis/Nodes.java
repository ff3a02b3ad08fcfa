package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.driver.Connecting;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.IdleConnections;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * The server behind a URL: one node, or a cluster that is discovered from any of its nodes.
 * Lettuce's cluster client is not used, because it shares each connection among all calls and
 * routes only the commands that it knows.
 */
final class Nodes implements AutoCloseable {
  private static final int MOST_REDIRECTIONS = 5;
  private static final int PIPELINE = 6000;
  private static final Pattern REDIRECTION = Pattern.compile("(MOVED|ASK) \\d+ (.*):(\\d{1,5})");

  /**
   * @param owners each range's primary, by its first slot; empty outside a cluster, and where the
   *     account may not ask
   */
  private record Layout(boolean cluster, NavigableMap<Integer, Node> owners) {}

  private final Connector connector;
  private final DriverSettings settings;
  private final Map<Endpoint, Node> nodes = new ConcurrentHashMap<>();
  private final ConnectionTarget target;
  private final AtomicLong openedConnections = new AtomicLong();
  private final AtomicBoolean stale = new AtomicBoolean();
  private volatile Endpoint home;
  private volatile @Nullable Layout layout;

  Nodes(ConnectionTarget target, DriverSettings settings) {
    this.settings = settings;
    connector = new Connector(target);
    this.target = target;
    home = target.endpoints().get(0);
  }

  /** When this changes, the process behind an address may have become another. */
  long openedConnections() {
    return openedConnections.get();
  }

  private Node node(Endpoint endpoint) {
    Function<Lease, NodeConnection> opener =
        lease -> {
          NodeConnection connection = connector.open(lease, endpoint);
          openedConnections.incrementAndGet();
          return connection;
        };
    return nodes.computeIfAbsent(
        endpoint,
        key ->
            new Node(
                key,
                new ConnectionPool<>(target.at(key), settings, new IdleConnections<>(opener))));
  }

  /** Its number. */
  String database() {
    return target.database().isEmpty() ? "0" : target.database();
  }

  Endpoint home() {
    return home;
  }

  /** Asks the URL's node or, while that is down, another that is known. */
  Response ask(Lease lease, Command command) {
    Layout known = layout;
    ToolException first = null;
    Set<Endpoint> candidates = new LinkedHashSet<>(List.of(home));
    candidates.addAll(target.endpoints());
    if (known != null) {
      known.owners().values().forEach(node -> candidates.add(node.endpoint()));
    }
    for (Endpoint candidate : candidates) {
      try {
        Response response = node(candidate).send(lease, command);
        home = candidate;
        return follow(lease, command, response, candidate);
      } catch (ToolException e) {
        if (!isUnreachable(e)) {
          throw e;
        }
        first = requireNonNullElse(first, e);
      }
    }
    throw requireNonNull(first);
  }

  /** Asks the node that answered last, in one round trip. */
  List<Response> askHome(Lease lease, List<Command> commands) {
    return node(home).send(lease, commands);
  }

  private static boolean isUnreachable(ToolException failure) {
    return failure.kind() == ErrorKind.CANNOT_CONNECT && !(failure instanceof UnknownNameException);
  }

  boolean isCluster(Lease lease) {
    return layout(lease).cluster();
  }

  private Layout layout(Lease lease) {
    Layout known = layout;
    return known == null ? discover(lease) : known;
  }

  private Layout discover(Lease lease) {
    Layout known = layout;
    // HELLO needs no permission. Servers before 6 lack it, and have no permissions either.
    Response hello = known != null && known.cluster() ? null : ask(lease, Command.of("HELLO", 2));
    String mode = hello == null ? "cluster" : Json.text(hello.pairs().get("mode"));
    if (mode.equals("sentinel")) {
      throw Connecting.cannotConnect(
          home
              + " is a Sentinel, which holds no data. Write redis+sentinel://"
              + home
              + "/NAME, with the name of the primary that it watches.");
    }
    NavigableMap<Integer, Node> owners = new TreeMap<>();
    if (!mode.equals("standalone")) {
      for (Response range : ask(lease, Command.of("CLUSTER", "SLOTS")).elements().toList()) {
        Response primary = range.at(2);
        owners.put(
            (int) range.at(0).number(),
            announced(primary.at(0).text(), (int) primary.at(1).number(), home));
      }
    }
    Layout found = new Layout(mode.equals("cluster") || !owners.isEmpty(), owners);
    layout = found;
    return found;
  }

  /** A node that announces no host is to be reached where its announcer was. */
  private Node announced(String host, int port, Endpoint announcer) {
    return node(new Endpoint(host.isEmpty() || host.equals("?") ? announcer.host() : host, port));
  }

  /** The nodes that hold keys now, in the order of their slots. */
  List<Node> primaries(Lease lease) {
    if (!isCluster(lease)) {
      return List.of(node(home));
    }
    List<Node> primaries = discover(lease).owners().values().stream().distinct().toList();
    if (primaries.isEmpty()) {
      ask(lease, Command.of("CLUSTER", "SLOTS")).orThrow();
      return List.of(node(home));
    }
    return primaries;
  }

  /** Visits each node, and returns those that are down. A lone node that is down is a failure. */
  static List<Endpoint> visit(List<Node> nodes, Consumer<Node> visitor) {
    List<Endpoint> unreachable = new ArrayList<>();
    for (Node node : nodes) {
      try {
        visitor.accept(node);
      } catch (ToolException e) {
        if (!isUnreachable(e) || nodes.size() == 1) {
          throw e;
        }
        unreachable.add(node.endpoint());
      }
    }
    return unreachable;
  }

  /** The answer to each subject's command; nil for a subject that has none. */
  <T> List<Response> readEach(
      Lease lease, List<T> subjects, Function<T, @Nullable Command> command) {
    List<Optional<Command>> commands =
        subjects.stream().map(each -> Optional.ofNullable(command.apply(each))).toList();
    Iterator<Response> answers =
        read(lease, commands.stream().flatMap(Optional::stream).toList()).iterator();
    return commands.stream()
        .map(each -> each.isPresent() ? answers.next() : new Response(null))
        .toList();
  }

  Response read(Lease lease, Command command) {
    return read(lease, List.of(command)).get(0);
  }

  /**
   * Sends each command to the node that holds its key, in few round trips, and answers in the same
   * order.
   */
  List<Response> read(Lease lease, List<Command> commands) {
    Layout known = layout(lease);
    try {
      return route(lease, commands, known);
    } catch (ToolException e) {
      // A replica, or another of the URL's hosts, may have taken over.
      if (!isUnreachable(e) || (!known.cluster() && target.endpoints().size() == 1)) {
        throw e;
      }
      return route(lease, commands, discover(lease));
    }
  }

  private List<Response> route(Lease lease, List<Command> commands, Layout known) {
    Map<Node, List<Integer>> shares = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      shares.computeIfAbsent(owner(commands.get(i), known), node -> new ArrayList<>()).add(i);
    }
    Response[] responses = new Response[commands.size()];
    shares.forEach(
        (node, positions) -> {
          for (List<Integer> batch : batches(positions, PIPELINE)) {
            Iterator<Response> answers =
                node.send(lease, batch.stream().map(commands::get).toList()).iterator();
            for (int i : batch) {
              responses[i] = follow(lease, commands.get(i), answers.next(), node.endpoint());
            }
          }
        });
    if (known.cluster() && !known.owners().isEmpty() && stale.getAndSet(false)) {
      discover(lease);
    }
    return List.of(responses);
  }

  static <T> List<List<T>> batches(List<T> all, int size) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
        .toList();
  }

  /** A wrong guess at the key costs only a redirection. */
  private Node owner(Command command, Layout known) {
    return known.owners().isEmpty()
        ? node(home)
        : owner(command.keys().stream().findFirst().orElse(""), known);
  }

  Node owner(Lease lease, String key) {
    return owner(key, layout(lease));
  }

  private Node owner(String key, Layout known) {
    Map.Entry<Integer, Node> range =
        known.owners().floorEntry(SlotHash.getSlot(BinaryText.bytes(key)));
    return range == null ? node(home) : range.getValue();
  }

  private Response follow(Lease lease, Command command, Response first, Endpoint asked) {
    Response response = first;
    for (int hops = 0; response.failed() && hops < MOST_REDIRECTIONS; hops++) {
      Matcher redirection = REDIRECTION.matcher(response.error());
      if (!redirection.matches() || !isCluster(lease)) {
        break;
      }
      Node next = announced(redirection.group(2), Integer.parseInt(redirection.group(3)), asked);
      if (redirection.group(1).equals("ASK")) {
        response = next.send(lease, List.of(Command.of("ASKING"), command)).get(1);
      } else {
        stale.set(true);
        response = next.send(lease, command);
      }
    }
    return response;
  }

  @Override
  public void close() {
    nodes.values().forEach(node -> node.pool().close());
    connector.close();
  }
}
