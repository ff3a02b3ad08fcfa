package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.resolver.DefaultAddressResolverGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Tls;
import mcpdb.driver.Connecting;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TlsContexts;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * Opens links and logs them in. All of a driver's links share one I/O thread and one timer, made on
 * first use.
 */
final class Connector implements AutoCloseable {
  static {
    // Lettuce would otherwise start the flight recorder's machinery, which is slow to load.
    System.setProperty("io.lettuce.core.jfr", "false");
  }

  private final ConnectionTarget target;

  /** Why a node turned a connection away, where Lettuce may report only that it is closed. */
  private final Map<Endpoint, ToolException> farewells = new ConcurrentHashMap<>();

  private @Nullable RedisClient client;
  private boolean closed;

  Connector(ConnectionTarget target) {
    this.target = target;
  }

  /** The target, narrowed to one node, for the wording of its failures. */
  ConnectionTarget at(Endpoint node) {
    return target.at(node);
  }

  NodeConnection open(Lease lease, Endpoint node) {
    ConnectionTarget here = at(node);
    if (!target.database().isEmpty() && !RedisEngine.isDatabase(target.database())) {
      throw Connecting.unknownDatabase(here).withHint("A database is a number here.");
    }
    Duration limit = Duration.ofMillis(lease.limits().connectTimeoutMillis());
    return Connecting.open(
        lease,
        here,
        () -> {
          farewells.remove(node);
          NodeConnection link =
              new NodeConnection(client(limit).connect(ByteArrayCodec.INSTANCE, uri(node, limit)));
          try {
            logIn(link, here, limit);
            return link;
          } catch (ExecutionException
              | TimeoutException
              | InterruptedException
              | RuntimeException e) {
            link.close();
            throw e.getCause() instanceof ToolException worded ? worded : e;
          }
        },
        failure -> worded(node, failure));
  }

  private ToolException worded(Endpoint node, Throwable failure) {
    return requireNonNullElse(farewells.get(node), Connecting.network(at(node), failure));
  }

  private void hearTlsFailure(Channel channel) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null) {
      Endpoint node = new Endpoint(tls.engine().getPeerHost(), tls.engine().getPeerPort());
      Object unused =
          tls.handshakeFuture()
              .addListener(
                  handshake -> {
                    // Netty's own message for a plain port is a hex dump of whatever came back.
                    if (handshake.cause() instanceof NotSslRecordException) {
                      farewells.put(node, Connecting.tls(at(node), "the port does not speak TLS"));
                    } else if (handshake.cause() instanceof SSLException e) {
                      farewells.put(node, Connecting.network(at(node), e));
                    }
                  });
    }
  }

  /** One round trip, in which only the login and the database have to succeed. */
  private static void logIn(NodeConnection link, ConnectionTarget here, Duration limit)
      throws ExecutionException, TimeoutException, InterruptedException {
    List<Command> commands = new ArrayList<>();
    if (!here.credential().current().isEmpty()) {
      commands.add(
          here.user().isEmpty()
              ? Command.of("AUTH", spelt(here.credential().current().reveal()))
              : Command.of(
                  "AUTH", spelt(here.user()), spelt(here.credential().current().reveal())));
    }
    if (!here.database().matches("0*")) {
      commands.add(Command.of("SELECT", Integer.valueOf(here.database())));
    }
    int required = commands.size();
    commands.add(Command.of("CLIENT", "SETNAME", DriverSettings.CLIENT_NAME));
    // Looking at a key must not save it from eviction.
    commands.add(Command.of("CLIENT", "NO-TOUCH", "ON"));
    List<Response> responses = link.send(commands).get(2 * limit.toMillis(), TimeUnit.MILLISECONDS);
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

  private static String spelt(String text) {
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

  private ClientResources resources() {
    return ClientResources.builder()
        .eventLoopGroupProvider(new DefaultEventLoopGroupProvider(1))
        .eventExecutorGroup(ImmediateEventExecutor.INSTANCE)
        // The system's resolver, which knows of VPNs and search domains as Netty's does not.
        .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
        .nettyCustomizer(
            new NettyCustomizer() {
              @Override
              public void afterChannelInitialized(Channel channel) {
                channel
                    .pipeline()
                    .addFirst(
                        new SocketLimit(),
                        new DisconnectReason(
                            (node, error) -> farewells.put(node, DisconnectReason.worded(error))));
                hearTlsFailure(channel);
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
