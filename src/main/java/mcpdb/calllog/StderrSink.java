package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import mcpdb.domain.call.Threads;

/**
 * Writes to stderr from a thread of its own, because a client that does not read stderr would
 * otherwise block every call.
 */
final class StderrSink implements LogSink {
  private final Function<LogEntry, String> format;
  private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>(500);
  private final AtomicInteger unwritten = new AtomicInteger();

  StderrSink(Function<LogEntry, String> format) {
    this.format = format;
    Threads.run(this::drain);
  }

  @Override
  public void write(LogEntry entry) throws IOException {
    if (!waiting.offer(format.apply(entry))) {
      throw new IOException("nothing reads it");
    }
    unwritten.incrementAndGet();
  }

  private void drain() {
    try {
      while (true) {
        System.err.writeBytes((waiting.take() + "\n").getBytes(UTF_8));
        unwritten.decrementAndGet();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void flush() {
    Threads.await(500, () -> unwritten.get() <= 0);
  }
}
