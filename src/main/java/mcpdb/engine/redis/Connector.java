package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.SocketAddressResolver;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.resolver.DefaultAddressResolverGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Tls;
import mcpdb.driver.ClientKeys;
import mcpdb.driver.Connecting;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TlsContexts;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections and logs them in. All of a driver's connections share one I/O thread and one
 * timer, made on first use.
 */
final class Connector implements AutoCloseable {
  private final ConnectionTarget target;

  /**
   * The address that the route gave for each node's name and the port that it gave. Others are
   * dialled directly.
   */
  private final Map<Endpoint, InetSocketAddress> routed = new ConcurrentHashMap<>();

  /** Why each such name and port last turned a connection away. */
  private final Map<Endpoint, Throwable> rejections = new ConcurrentHashMap<>();

  private @Nullable RedisClient client;
  private boolean closed;

  private final @Nullable Sentinels sentinels;

  Connector(ConnectionTarget target) {
    this.target = target;
    sentinels =
        target.options().containsKey(Sentinels.MASTER) ? new Sentinels(target, this::dial) : null;
  }

  NodeConnection open(Lease lease, Endpoint node) {
    ConnectionTarget here = target.at(node);
    if (!target.database().isEmpty() && !RedisEngine.isDatabase(target.database())) {
      throw Connecting.unknownDatabase(here).withHint("A database is a number here.");
    }
    Duration limit = Duration.ofMillis(lease.limits().connectTimeoutMillis());
    return Connecting.open(
        lease,
        here,
        () -> connect(sentinels == null ? node : sentinels.primary(limit), limit),
        failure -> Connecting.network(here, failure));
  }

  private NodeConnection connect(Endpoint node, Duration limit) {
    Secret password = target.credential().current();
    return over(node, limit, connection -> logIn(connection, target.at(node), password, limit));
  }

  private NodeConnection dial(Endpoint node, Duration limit) {
    return over(node, limit, connection -> {});
  }

  /** The first exchange on a connection. */
  private interface Greeting {
    void send(NodeConnection connection) throws IOException, TimeoutException;
  }

  private NodeConnection over(Endpoint node, Duration limit, Greeting greeting) {
    Endpoint peer = node;
    NodeConnection connection = null;
    try {
      Optional<InetSocketAddress> via = target.route().via(node);
      if (via.isPresent()) {
        peer = new Endpoint(node.host(), via.get().getPort());
        // TLS verifies the name that the address carries, which must stay the node's own.
        routed.put(
            peer,
            new InetSocketAddress(
                InetAddress.getByAddress(node.host(), via.get().getAddress().getAddress()),
                peer.port()));
      }
      rejections.remove(peer);
      // An unusable key is named here, and not from inside the handshake.
      keys();
      connection =
          new NodeConnection(client(limit).connect(ByteArrayCodec.INSTANCE, uri(peer, limit)));
      greeting.send(connection);
      return connection;
    } catch (IOException | TimeoutException | RuntimeException e) {
      Optional.ofNullable(connection).ifPresent(NodeConnection::close);
      throw e instanceof ToolException worded
          ? worded
          : worded(node, rejections.getOrDefault(peer, e));
    }
  }

  private ToolException worded(Endpoint node, Throwable reason) {
    if (reason
        instanceof
        NotSslRecordException) { // Netty's own message for a plain port is a hex dump of whatever
      // came back.
      return Connecting.tls(target.at(node), "the port does not speak TLS");
    }
    return reason instanceof ToolException worded
        ? worded
        : Connecting.network(target.at(node), reason);
  }

  /** One round trip, in which only the login and the database have to succeed. */
  private static void logIn(
      NodeConnection connection, ConnectionTarget here, Secret password, Duration limit)
      throws IOException, TimeoutException {
    List<Command> commands = new ArrayList<>();
    if (!password.isEmpty()) {
      commands.add(auth(here.user(), password));
    }
    if (!here.database().matches("0*")) {
      commands.add(Command.of("SELECT", Integer.valueOf(here.database())));
    }
    int required = commands.size();
    commands.add(Command.of("CLIENT", "SETNAME", DriverSettings.CLIENT_NAME));
    // Looking at a key must not save it from eviction.
    commands.add(Command.of("CLIENT", "NO-TOUCH", "ON"));
    List<Response> responses = connection.send(commands, 2 * limit.toMillis());
    for (int i = 0; i < responses.size(); i++) {
      Response response = responses.get(i);
      if (response.is("NOAUTH") || (response.failed() && commands.get(i).word(0).equals("AUTH"))) {
        throw Connecting.login(here, response.error());
      }
      if (response.failed() && i < required) {
        throw Connecting.unknownDatabase(here).withHint(response.error());
      }
    }
  }

  static Command auth(String user, Secret password) {
    Command auth = Command.of("AUTH", argument(password.reveal()));
    return user.isEmpty() ? auth : auth.insert(1, argument(user));
  }

  static String argument(String text) {
    return BinaryText.of(text.getBytes(UTF_8));
  }

  /** Lettuce's own limits are longer than the operator's, which is the one to be reported. */
  private RedisURI uri(Endpoint node, Duration limit) {
    RedisURI uri =
        RedisURI.Builder.redis(node.host(), node.port())
            .withSsl(target.tls().mode().isRequired())
            .withVerifyPeer(
                target.tls().mode() == Tls.Mode.VERIFY_FULL ? SslVerifyMode.FULL : SslVerifyMode.CA)
            .withTimeout(limit.multipliedBy(2))
            .build();
    uri.setLibraryName("");
    uri.setLibraryVersion("");
    return uri;
  }

  private synchronized RedisClient client(Duration limit) {
    if (closed) {
      throw Connecting.lost(target);
    }
    if (client == null) {
      SslOptions.Builder tls =
          SslOptions.builder().jdkSslProvider().handshakeTimeout(limit.multipliedBy(2));
      if (target.tls().mode().isRequired()) {
        TrustManager trust = TlsContexts.trustManager(target.tls());
        tls.sslContext(
            context ->
                context
                    .keyManager(keys())
                    .trustManager(trust)
                    .endpointIdentificationAlgorithm(
                        target.tls().mode() == Tls.Mode.VERIFY_FULL ? "HTTPS" : null));
      }
      client = RedisClient.create(resources());
      client.setOptions(
          ClientOptions.builder()
              // RESP3 would turn scores into doubles, and proxies and older servers lack it.
              .protocolVersion(ProtocolVersion.RESP2)
              .pingBeforeActivateConnection(false)
              .autoReconnect(false)
              .maintNotificationsConfig(MaintNotificationsConfig.disabled())
              .timeoutOptions(TimeoutOptions.create())
              .socketOptions(
                  SocketOptions.builder()
                      .connectTimeout(limit.multipliedBy(2))
                      .keepAlive(true)
                      .build())
              .sslOptions(tls.build())
              .build());
    }
    return client;
  }

  private @Nullable KeyManagerFactory keys() {
    Tls.Identity identity = target.tls().identity();
    return identity == null ? null : ClientKeys.of(identity);
  }

  private ClientResources resources() {
    return ClientResources.builder()
        .eventLoopGroupProvider(new DefaultEventLoopGroupProvider(1))
        .eventExecutorGroup(ImmediateEventExecutor.INSTANCE)
        // The system's resolver, which knows of VPNs and search domains as Netty's does not.
        .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
        .socketAddressResolver(
            new SocketAddressResolver() {
              @Override
              public SocketAddress resolve(RedisURI uri) {
                SocketAddress address = routed.get(new Endpoint(uri.getHost(), uri.getPort()));
                return address == null ? super.resolve(uri) : address;
              }
            })
        .nettyCustomizer(
            new NettyCustomizer() {
              @Override
              public void afterChannelInitialized(Channel channel) {
                ChannelPipeline pipeline = channel.pipeline().addFirst(new SocketLimit());
                String decoder = pipeline.context(CommandHandler.class).name();
                pipeline.addBefore(decoder, null, new DisconnectReason(rejections));
              }
            })
        .build();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (client != null) {
      ClientResources resources = client.getResources();
      Object unused =
          client
              .shutdownAsync(0, 1, TimeUnit.SECONDS)
              .whenComplete(
                  (done, failure) -> {
                    Object unusedToo = resources.shutdown(0, 1, TimeUnit.SECONDS);
                  });
    }
  }
}
