package mcpdb.engine.redis;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;

/**
 * Closes a socket whose answer outgrows the limit. Lettuce would buffer a value whole, however
 * large, before showing any of it.
 */
final class SocketLimit extends ChannelDuplexHandler {
  private long received;

  static ToolException exceeded() {
    return ToolException.tooLarge("the reply");
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise)
      throws Exception {
    received = 0;
    super.write(context, message, promise);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
    if (message instanceof ByteBuf bytes) {
      received += bytes.readableBytes();
      if (received > Limits.MAX_BUFFERED_BYTES) {
        bytes.release();
        context.fireExceptionCaught(exceeded());
        Object unused = context.close();
        return;
      }
    }
    super.channelRead(context, message);
  }
}
