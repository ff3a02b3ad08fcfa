package mcpdb.domain.call;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import org.jspecify.annotations.Nullable;

/**
 * A read that is made at most once: side by side with others, or else when its result is first
 * wanted.
 */
public final class Deferred<T> implements Supplier<T> {
  /** As many as a target lends connections for one purpose. */
  private static final int LANES = 3;

  private final Lease lease;
  private final Function<Lease, T> read;
  private volatile @Nullable T value;
  private volatile @Nullable RuntimeException failure;

  public Deferred(Lease lease, Function<Lease, T> read) {
    this.lease = lease;
    this.read = read;
  }

  /** Throws what the read threw. */
  @Override
  public T get() {
    make();
    RuntimeException thrown = failure;
    if (thrown != null) {
      throw thrown;
    }
    return requireNonNull(value);
  }

  /**
   * Makes this read on another connection while {@code work} runs on this thread, under the read's
   * own lease. Both are over when it returns.
   */
  public <R> R during(Supplier<R> work) {
    CompletableFuture<Boolean> lane = lane(lease, new ArrayDeque<>(List.of(this)));
    try {
      return work.get();
    } finally {
      lane.join();
      retryIfUnconnected();
    }
  }

  /** A server that has no connection to spare costs only time. */
  private void retryIfUnconnected() {
    if (failedWith(ErrorKind.CANNOT_CONNECT)) {
      failure = null;
    }
  }

  /** A lease watches one running read, so each further lane has its own. */
  private static CompletableFuture<Boolean> lane(Lease lease, Queue<Deferred<?>> queue) {
    return CompletableFuture.supplyAsync(
        () -> lease.call().lease(lease.limits(), lease.purpose(), own -> drain(queue, own)),
        Threads.WORKERS);
  }

  /** Makes the same read in every lane, so that later reads find their connections open. */
  public static void inEveryLane(Lease lease, Function<Lease, ?> read) {
    makeAll(lease, Stream.generate(() -> new Deferred<>(lease, read)).limit(LANES).toList());
  }

  /** Makes the read now, unless it has been made. A failure is kept for {@link #get}. */
  public void make() {
    if (isPending()) {
      make(lease);
    }
  }

  private boolean isPending() {
    return value == null && failure == null;
  }

  private void make(Lease under) {
    try {
      under.checkActive();
      value = read.apply(under);
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  private boolean failedWith(ErrorKind kind) {
    return failure instanceof ToolException e && e.kind() == kind;
  }

  /**
   * Makes the reads side by side, the first under {@code lease} itself. A server that has no
   * connection to spare costs only time: the reads that found none are made again when they are
   * wanted. Throws if the server answered none.
   */
  public static void makeAll(Lease lease, Collection<? extends Deferred<?>> reads) {
    Queue<Deferred<?>> queue = new ConcurrentLinkedQueue<>(reads);
    queue.removeIf(each -> !each.isPending());
    Queue<Deferred<?>> first = new ArrayDeque<>(Stream.ofNullable(queue.poll()).toList());
    List<CompletableFuture<Boolean>> lanes =
        IntStream.range(0, Math.min(LANES - 1, queue.size()))
            .mapToObj(unused -> lane(lease, queue))
            .toList();
    if (drain(first, lease)) {
      drain(queue, lease);
    }
    lanes.forEach(CompletableFuture::join);
    lease.call().checkActive();
    if (reads.stream()
        .allMatch(
            (Deferred<?> each) ->
                each.isPending()
                    || each.failedWith(ErrorKind.CANNOT_CONNECT)
                    || each.failedWith(ErrorKind.TIMED_OUT))) {
      reads.stream().findFirst().ifPresent(Deferred::get);
    }
    reads.forEach((Deferred<?> each) -> each.retryIfUnconnected());
  }

  private static boolean drain(Queue<Deferred<?>> queue, Lease lease) {
    for (Deferred<?> next = queue.poll(); next != null; next = queue.poll()) {
      next.make(lease);
      if (next.failedWith(ErrorKind.CANNOT_CONNECT) || lease.isStopped()) {
        return false;
      }
    }
    return true;
  }
}
