package mcpdb.engine.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.driver.EngineConnection;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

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
  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicLong held = new AtomicLong();
  private volatile List<AsyncCommand<byte[], byte[], Response>> pending = List.of();

  NodeConnection(StatefulRedisConnection<byte[], byte[]> connection) {
    this.connection = connection;
  }

  /** One round trip. After any failure the connection is of no further use. */
  List<Response> send(List<Command> commands, long timeoutMillis)
      throws IOException, TimeoutException {
    try {
      List<Response> responses = new ArrayList<>();
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
      held.set(0);
      pending = commands.stream().map(this::encode).toList();
      connection.dispatch(pending);
      for (Future<Response> answer : pending) {
        responses.add(answer.get(end - System.nanoTime(), TimeUnit.NANOSECONDS));
      }
      if (held.get() > Limits.MAX_BUFFERED_BYTES) {
        throw SocketLimit.exceeded();
      }
      return responses;
    } catch (ExecutionException | CancellationException e) {
      if (e.getCause() instanceof ToolException worded) {
        throw worded;
      }
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ToolException.failed("the call was interrupted.");
    } finally {
      // An idle connection must not hold on to its last answer.
      pending = List.of();
    }
  }

  private AsyncCommand<byte[], byte[], Response> encode(Command command) {
    CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    command.words().stream().skip(1).map(BinaryText::bytes).forEach(arguments::add);
    ResponseOutput output = new ResponseOutput(held);
    return new AsyncCommand<>(
        new io.lettuce.core.protocol.Command<>(new Name(command.word(0)), output, arguments)) {
      /** The server's error is an answer like any other. */
      @Override
      protected void completeResult() {
        complete(output.get());
      }
    };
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
    pending.forEach(AsyncCommand::cancel);
    if (!closed.getAndSet(true)) {
      Object unused = connection.closeAsync();
    }
  }
}
