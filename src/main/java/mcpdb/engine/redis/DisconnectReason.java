package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.net.InetSocketAddress;
import java.util.Map;
import javax.net.ssl.SSLException;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;

/**
 * Hears why a new connection is turned away, where Lettuce may report only that it is closed. The
 * server says so unasked, and Lettuce drops what arrives before a command was sent.
 */
final class DisconnectReason extends ChannelInboundHandlerAdapter {
  private static final int MOST_BYTES = 1000;

  private final Map<Endpoint, Throwable> reasons;

  DisconnectReason(Map<Endpoint, Throwable> reasons) {
    this.reasons = reasons;
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) throws Exception {
    if (event instanceof SslHandshakeCompletionEvent tls && tls.cause() instanceof SSLException e) {
      keep(context, e);
    }
    super.userEventTriggered(context, event);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
    if (message instanceof ByteBuf bytes) {
      String first =
          bytes.toString(bytes.readerIndex(), Math.min(bytes.readableBytes(), MOST_BYTES), UTF_8);
      if (first.startsWith("-DENIED") || first.startsWith("-ERR max number of clients")) {
        String error = Texts.brief(first.substring(1), 200);
        keep(context, Connecting.cannotConnect("the server turned the connection away: " + error));
      }
    }
    super.channelRead(context, message);
    context.pipeline().remove(this);
  }

  private void keep(ChannelHandlerContext context, Throwable reason) {
    if (context.channel().remoteAddress() instanceof InetSocketAddress server) {
      reasons.put(new Endpoint(server.getHostString(), server.getPort()), reason);
    }
  }
}
