package mcpdb.engine.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Limits;
import mcpdb.driver.EngineConnection;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which one call uses at a time, so that a stalled or oversized answer costs no
 * other call.
 */
final class NodeConnection implements EngineConnection {
  /** Lettuce keeps the buffer that a large answer has grown. */
  private static final int MOST_BYTES_FOR_REUSE = 4 << 20;

  private record Name(String text) implements ProtocolKeyword {
    @Override
    public byte[] getBytes() {
      return BinaryText.bytes(text);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final AtomicLong held = new AtomicLong();
  private volatile @Nullable CompletableFuture<List<Response>> pending;

  NodeConnection(StatefulRedisConnection<byte[], byte[]> connection) {
    this.connection = connection;
  }

  /** Sends the commands in one round trip. After a failed future the link is of no further use. */
  CompletableFuture<List<Response>> send(List<Command> commands) {
    CompletableFuture<List<Response>> answered = new CompletableFuture<>();
    List<AsyncCommand<byte[], byte[], Response>> sent = new ArrayList<>();
    held.set(0);
    pending = answered;
    for (Command command : commands) {
      CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
      command
          .words()
          .subList(1, command.size())
          .forEach(word -> arguments.add(BinaryText.bytes(word)));
      ResponseOutput output =
          new ResponseOutput(
              bytes -> {
                boolean room = held.addAndGet(bytes) <= Limits.MAX_BUFFERED_BYTES;
                if (!room && !answered.isDone()) {
                  answered.completeExceptionally(SocketLimit.exceeded());
                }
                return room;
              });
      sent.add(
          new AsyncCommand<>(
              new io.lettuce.core.protocol.Command<>(
                  new Name(command.word(0)), output, arguments)) {
            /** The server's error is an answer like any other. */
            @Override
            protected void completeResult() {
              complete(output.get());
            }
          });
    }
    List<Response> responses = new ArrayList<>();
    sent.forEach(
        command ->
            command.onComplete(
                (response, failure) -> {
                  if (failure != null) {
                    answered.completeExceptionally(failure);
                  } else if (responses.add(response) && responses.size() == sent.size()) {
                    pending = null;
                    answered.complete(responses);
                  } else if (DisconnectReason.is(response.error())) {
                    answered.completeExceptionally(DisconnectReason.worded(response.error()));
                  }
                }));
    connection.dispatch(sent);
    return answered;
  }

  @Override
  public boolean isReusable() {
    return connection.isOpen() && held.get() <= MOST_BYTES_FOR_REUSE;
  }

  /**
   * The server cannot be asked to stop a command. This drops whatever it has yet to run or send.
   */
  @Override
  public void close() {
    CompletableFuture<List<Response>> answered = pending;
    if (answered != null) {
      answered.cancel(false);
    }
    Object unused = connection.closeAsync();
  }
}
