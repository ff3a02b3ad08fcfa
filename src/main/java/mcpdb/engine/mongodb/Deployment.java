package mcpdb.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoTimeoutException;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ServerDescription;
import com.mongodb.connection.ServerMonitoringMode;
import com.mongodb.event.ServerClosedEvent;
import com.mongodb.event.ServerListener;
import com.mongodb.event.ServerOpeningEvent;
import com.mongodb.spi.dns.DnsClient;
import com.mongodb.spi.dns.InetAddressResolver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Tls;
import mcpdb.driver.Connecting;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TlsContexts;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * A logged-in client. One that has failed is replaced whole, so that no stale view of the
 * deployment fails a later call.
 */
final class Deployment implements AutoCloseable {
  /** Name look-ups. Null {@code records} stands for the library's own DNS client. */
  record Names(@Nullable DnsClient records, InetAddressResolver addresses) {
    static final Names SYSTEM = new Names(null, host -> List.of(InetAddress.getAllByName(host)));

    /**
     * Each address keeps the name that was asked for. For a bare address the library would check
     * the certificate against whatever reverse DNS says.
     */
    List<InetAddress> resolve(String host) throws UnknownHostException {
      List<InetAddress> named = new ArrayList<>();
      for (InetAddress address : addresses.lookupByName(host)) {
        named.add(InetAddress.getByAddress(host, address.getAddress()));
      }
      return named;
    }
  }

  /**
   * A host that the library drops, as for being in another replica set, can stay in its description
   * as still connecting.
   */
  private static final class Dropped implements ServerListener {
    private final Set<ServerAddress> addresses = ConcurrentHashMap.newKeySet();

    private final Set<ServerAddress> opened = ConcurrentHashMap.newKeySet();

    @Override
    public void serverOpening(ServerOpeningEvent event) {
      opened.add(event.getServerId().getAddress());
      addresses.remove(event.getServerId().getAddress());
    }

    @Override
    public void serverClosed(ServerClosedEvent event) {
      addresses.add(event.getServerId().getAddress());
    }

    /**
     * A seed that goes by another name is dropped before the description shows the member that
     * replaces it.
     */
    boolean areAllIn(ClusterDescription cluster) {
      Set<ServerAddress> known = new HashSet<>(addresses);
      cluster.getServerDescriptions().forEach(server -> known.add(server.getAddress()));
      return known.containsAll(opened);
    }

    List<ServerDescription> without(ClusterDescription cluster) {
      return cluster.getServerDescriptions().stream()
          .filter(server -> !addresses.contains(server.getAddress()))
          .toList();
    }
  }

  private static final int LOOK_MILLIS = 500;
  private static final int GOODBYE_MILLIS = 500;

  private final MongoClient client;
  private final AtomicInteger holders = new AtomicInteger(1);
  private final int connectMillis;
  private final Dropped dropped = new Dropped();
  private volatile @Nullable ServerAddress chosen;

  private final @Nullable RouteProxy proxy;

  private Deployment(ConnectionTarget target, int connectMillis, Names names) throws IOException {
    this.connectMillis = connectMillis;
    MongoClientSettings.Builder settings =
        MongoClientSettings.builder()
            .applicationName(DriverSettings.CLIENT_NAME)
            .applyConnectionString(new ConnectionString(url(target), names.records()))
            .dnsClient(names.records())
            .inetAddressResolver(names::resolve)
            // Under a time limit the library would retry until it is up.
            .retryReads(false)
            .applyToClusterSettings(
                cluster ->
                    cluster
                        .serverSelector(this::stayWithOne)
                        .serverSelectionTimeout(connectMillis, MILLISECONDS))
            .applyToServerSettings(
                server ->
                    server
                        .serverMonitoringMode(ServerMonitoringMode.POLL)
                        .addServerListener(dropped))
            // A command has its own time limit, so the one for reading bounds only the goodbye.
            .applyToSocketSettings(
                socket ->
                    socket
                        .connectTimeout(connectMillis, MILLISECONDS)
                        .readTimeout(connectMillis, MILLISECONDS))
            .applyToConnectionPoolSettings(pool -> pool.maxConnectionIdleTime(5, TimeUnit.MINUTES));
    if (target.tls().mode().isRequired()) {
      settings.applyToSslSettings(
          ssl ->
              ssl.context(TlsContexts.context(target.tls()))
                  .invalidHostNameAllowed(target.tls().mode() != Tls.Mode.VERIFY_FULL));
    }
    RouteProxy routed = target.route().isDirect() ? null : new RouteProxy(target.route());
    if (routed != null) {
      settings.applyToSocketSettings(socket -> socket.applyToProxySettings(routed::configure));
    }
    proxy = routed;
    client = MongoClients.create(settings.build());
  }

  /** Blocks until a server has accepted the login, or every server has failed. */
  static Deployment open(ConnectionTarget target, int connectMillis, Names names) throws Exception {
    Deployment link = new Deployment(target, connectMillis, names);
    try {
      link.awaitServer(target);
      link.ping(connectMillis);
      return link;
    } catch (Exception e) {
      link.close();
      throw e;
    }
  }

  /**
   * The library would go on trying a refused port or a bad certificate until its selection timed
   * out.
   */
  private void awaitServer(ConnectionTarget target) throws Exception {
    boolean srv = target.scheme().equals(MongoEngine.SRV);
    Threads.await(
        connectMillis * 9L / 10,
        () -> {
          ClusterDescription cluster = client.getClusterDescription();
          List<ServerDescription> servers = dropped.without(cluster);
          if (!isUsable() && servers.stream().anyMatch(ServerDescription::isOk)) {
            lookAgain();
          }
          return isUsable()
              || cluster.getSrvResolutionException() != null
              || (!(srv && cluster.getServerDescriptions().isEmpty())
                  && dropped.areAllIn(cluster)
                  && servers.stream().allMatch(server -> server.getException() != null));
        });
    ClusterDescription cluster = client.getClusterDescription();
    List<ServerDescription> servers = dropped.without(cluster);
    if (isUsable()) {
      return;
    }
    if (cluster.getSrvResolutionException() != null) {
      throw Connecting.cannotConnect(
          "the host name "
              + target.address()
              + " has no usable SRV record: "
              + cluster.getSrvResolutionException().getMessage()
              + " Check its spelling, or use the mongodb:// form.");
    }
    if (servers.stream().anyMatch(ServerDescription::isOk)) {
      throw Connecting.cannotConnect(
          "no member of "
              + target.address()
              + " can serve readPreference "
              + client.getReadPreference().getName()
              + ", as during an election. Try again, or put readPreference=primaryPreferred in the URL.");
    }
    if (servers.isEmpty() && !(srv && cluster.getServerDescriptions().isEmpty())) {
      throw Connecting.cannotConnect(
          "no host of "
              + target.address()
              + " is a member of the replica set that the URL asks for. Check replicaSet, or name one host with directConnection=true.");
    }
    for (ServerDescription server : servers) {
      if (server.getException() instanceof Exception failure) {
        Endpoint member =
            new Endpoint(server.getAddress().getHost(), server.getAddress().getPort());
        if (proxy != null) {
          throw MongoFailures.ofConnecting(failure, target.at(member));
        }
        throw srv || target.endpoints().contains(member)
            ? failure
            : Connecting.cannotConnect(
                "the replica set names its member "
                    + member
                    + ", which cannot be reached from here. Set DB_SSH, or through a forwarded port use directConnection=true.");
      }
    }
    throw new SocketTimeoutException();
  }

  private void ping(long millis) {
    MongoDatabase admin = database(Commands.ADMIN, millis);
    admin.runCommand(Documents.doc("ping", 1), admin.getReadPreference(), BsonDocument.class);
  }

  /** The library notices the end of an election soon only while a command waits for a server. */
  private void lookAgain() {
    try {
      ping(LOOK_MILLIS);
    } catch (MongoTimeoutException e) {
      // The caller reads the outcome from the description.
    }
  }

  /** A read, its cancellation and a diagnosis must all reach the same member or router. */
  private synchronized List<ServerDescription> stayWithOne(ClusterDescription suitable) {
    Optional<ServerDescription> server =
        suitable.getServerDescriptions().stream()
            .min(
                Comparator.comparing((ServerDescription each) -> !each.getAddress().equals(chosen))
                    .thenComparingLong(ServerDescription::getRoundTripTimeNanos));
    server.ifPresent(each -> chosen = each.getAddress());
    return server.map(List::of).orElse(List.of());
  }

  private static String url(ConnectionTarget target) {
    StringBuilder url = new StringBuilder(target.scheme()).append("://");
    if (!target.user().isEmpty()) {
      url.append(encode(target.user()));
      if (!target.options().containsValue(MongoEngine.X509)) {
        url.append(':').append(encode(target.credential().current().reveal()));
      }
      url.append('@');
    }
    url.append(target.address())
        .append('/')
        .append(encode(target.options().getOrDefault(MongoEngine.LOGIN_DATABASE, "")))
        .append("?tls=")
        .append(target.tls().mode().isRequired());
    target
        .options()
        .forEach(
            (name, value) -> {
              if (!name.equals(MongoEngine.LOGIN_DATABASE)
                  && (!value.isEmpty() || name.equals(MongoEngine.TAGS))) {
                for (String each :
                    name.equals(MongoEngine.TAGS) ? value.split("\n", -1) : new String[] {value}) {
                  url.append('&').append(name).append('=').append(encode(each));
                }
              }
            });
    return url.toString();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  boolean isUsable() {
    return client.getClusterDescription().hasReadableServer(client.getReadPreference());
  }

  /** The time limit becomes maxTimeMS at the server, and a deadline on the socket. */
  MongoDatabase database(String name, long millis) {
    return client.getDatabase(name).withTimeout(millis, MILLISECONDS);
  }

  /** Adds a holder, unless the last one has closed it. */
  boolean retain() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /**
   * The last holder closes the client. It waits, so that the sockets are gone before others take
   * their place, but not for long, because closing talks to the server.
   */
  @Override
  public void close() {
    if (holders.decrementAndGet() == 0) {
      Threads.await(GOODBYE_MILLIS, Threads.WORKERS.submit(client::close)::isDone);
      Optional.ofNullable(proxy).ifPresent(RouteProxy::close);
    }
  }
}
