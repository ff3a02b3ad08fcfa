package mcpdb.engine.search;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.jspecify.annotations.Nullable;

/**
 * The right to hold a large response, which takes several times its size until it has become a
 * reply. The process has one.
 */
final class BufferTurn implements AutoCloseable {
  private static final int SMALL_BYTES = 1 << 20;
  private static final int LOOK_MILLIS = 20;
  private static final Semaphore TURN = new Semaphore(1);
  private boolean held;
  private boolean over;

  /**
   * Stops reading a response that proves large, until it has the turn or is {@code abandoned}. That
   * holds up the connection's own thread, which serves no other socket.
   */
  AsyncExecCallback guard(AsyncExecCallback callback, BooleanSupplier abandoned) {
    return new AsyncExecCallback() {
      @Override
      public @Nullable AsyncDataConsumer handleResponse(
          HttpResponse response, @Nullable EntityDetails entity) throws HttpException, IOException {
        await(entity == null ? 0 : entity.getContentLength(), abandoned);
        AsyncDataConsumer body = callback.handleResponse(response, entity);
        return body == null ? null : counted(body, abandoned);
      }

      @Override
      public void handleInformationResponse(HttpResponse response)
          throws HttpException, IOException {
        callback.handleInformationResponse(response);
      }

      @Override
      public void completed() {
        callback.completed();
      }

      @Override
      public void failed(Exception cause) {
        callback.failed(cause);
      }
    };
  }

  private AsyncDataConsumer counted(AsyncDataConsumer body, BooleanSupplier abandoned) {
    return new AsyncDataConsumer() {
      private long received;

      @Override
      public void consume(ByteBuffer bytes) throws IOException {
        received += bytes.remaining();
        await(received, abandoned);
        body.consume(bytes);
      }

      @Override
      public void updateCapacity(CapacityChannel channel) throws IOException {
        body.updateCapacity(channel);
      }

      @Override
      public void streamEnd(List<? extends Header> trailers) throws HttpException, IOException {
        body.streamEnd(trailers);
      }

      @Override
      public void releaseResources() {
        body.releaseResources();
      }
    };
  }

  private void await(long bytes, BooleanSupplier abandoned) throws IOException {
    try {
      while (bytes > SMALL_BYTES && isWanted()) {
        if (abandoned.getAsBoolean()) {
          throw new IOException("the connection was closed");
        }
        if (TURN.tryAcquire(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
          keep();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private synchronized boolean isWanted() {
    return !held && !over;
  }

  private synchronized void keep() {
    if (isWanted()) {
      held = true;
    } else {
      TURN.release();
    }
  }

  @Override
  public synchronized void close() {
    over = true;
    if (held) {
      held = false;
      TURN.release();
    }
  }
}
