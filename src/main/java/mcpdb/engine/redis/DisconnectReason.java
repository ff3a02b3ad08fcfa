package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;

/**
 * Hears why a server turns a new connection away. It says so unasked, and Lettuce drops what
 * arrives before a command was sent.
 */
final class DisconnectReason extends ChannelInboundHandlerAdapter {
  private static final int MOST_BYTES = 1000;

  private final BiConsumer<Endpoint, String> heard;

  DisconnectReason(BiConsumer<Endpoint, String> heard) {
    this.heard = heard;
  }

  /** The server hangs up after these errors. */
  static boolean is(String error) {
    return error.startsWith("DENIED") || error.startsWith("ERR max number of clients");
  }

  static ToolException worded(String error) {
    return Connecting.cannotConnect(
        "the server turned the connection away: " + Texts.brief(error, 200));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
    if (message instanceof ByteBuf bytes
        && context.channel().remoteAddress() instanceof InetSocketAddress server) {
      String first =
          bytes.toString(bytes.readerIndex(), Math.min(bytes.readableBytes(), MOST_BYTES), UTF_8);
      if (first.startsWith("-") && is(first.substring(1))) {
        heard.accept(new Endpoint(server.getHostString(), server.getPort()), first.substring(1));
      }
    }
    super.channelRead(context, message);
    context.pipeline().remove(this);
  }
}
