package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;

/**
 * Lets pieces of work that know nothing of one another share round trips on one connection, where a
 * second connection would cost a login. Each piece runs on a thread of its own. Once all of them
 * wait for the database or are done, their reads are sent as one batch.
 */
final class SharedTrips {
  /** What one piece of work waits for. */
  private static final class Request {
    final List<Read> reads;
    final CompletableFuture<Boolean> answer = new CompletableFuture<>();
    final Set<Integer> delivered = new HashSet<>();

    Request(List<Read> reads) {
      this.reads = IntStream.range(0, reads.size()).mapToObj(i -> noting(reads.get(i), i)).toList();
    }

    private Read noting(Read read, int position) {
      return read.withHandler(
          rows -> {
            delivered.remove(position);
            boolean whole = read.handler().take(rows);
            delivered.add(position);
            return whole;
          });
    }

    boolean isDelivered() {
      return delivered.size() == reads.size();
    }
  }

  private final Consumer<List<Read>> send;
  private final List<Request> waiting = new ArrayList<>();

  /** How many pieces are neither waiting nor done. */
  private int working;

  SharedTrips(Consumer<List<Read>> send) {
    this.send = send;
  }

  /** Sends the reads of the pieces from this thread, and returns when all the pieces are done. */
  void lead(Collection<? extends Deferred<?>> pieces) {
    count(1);
    Threads.run(
        () -> {
          try {
            follow(pieces);
          } finally {
            count(-1);
          }
        });
    for (List<Request> due = next(); !due.isEmpty(); due = next()) {
      serve(due);
    }
  }

  /** For a piece that has pieces of its own. The last of them to finish hands its turn back. */
  void follow(Collection<? extends Deferred<?>> pieces) {
    AtomicInteger left = new AtomicInteger(pieces.size());
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    count(pieces.size() - 1);
    for (Deferred<?> piece : pieces) {
      Threads.run(
          () -> {
            try {
              piece.make();
            } finally {
              if (left.decrementAndGet() == 0) {
                done.complete(true);
              } else {
                count(-1);
              }
            }
          });
    }
    done.join();
  }

  /**
   * For a piece: returns when the reads have been handed their rows, or throws their own failure.
   */
  void read(List<Read> reads) {
    Request request = new Request(reads);
    synchronized (this) {
      waiting.add(request);
      count(-1);
    }
    try {
      request.answer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private synchronized void count(int change) {
    working += change;
    notifyAll();
  }

  private synchronized List<Request> next() {
    while (working > 0) {
      try {
        wait();
      } catch (InterruptedException e) {
        // A call is stopped through its lease, which fails the reads that the pieces wait for.
      }
    }
    List<Request> due = List.copyOf(waiting);
    waiting.clear();
    working = due.size();
    return due;
  }

  /**
   * Reads run in order, so a failure is that of the first request without its rows. The others are
   * sent again.
   */
  private void serve(List<Request> requests) {
    List<Request> open = new ArrayList<>(requests);
    while (!open.isEmpty()) {
      try {
        send.accept(open.stream().flatMap(request -> request.reads.stream()).toList());
        break;
      } catch (RuntimeException | Error e) {
        open.removeIf(Request::isDelivered);
        boolean ofOne =
            e instanceof ToolException failure && failure.kind() != ErrorKind.CANNOT_CONNECT;
        List<Request> failed = open.subList(0, ofOne ? Math.min(1, open.size()) : open.size());
        failed.forEach(request -> request.answer.completeExceptionally(e));
        failed.clear();
      }
    }
    requests.forEach(request -> request.answer.complete(true));
  }
}
