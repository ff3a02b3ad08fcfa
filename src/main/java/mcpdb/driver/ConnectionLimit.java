package mcpdb.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.ConnectionTarget;

/**
 * Holds the whole process to eight connections to one server, idle ones included. A pool that needs
 * another connection first closes the idle ones of the pools that were used longest ago; if there
 * are none it waits, in the order of arrival. Reads may fill six places, so that a diagnosis and a
 * cancellation always find one.
 */
public final class ConnectionLimit {
  public static final int PER_SERVER = 8;

  /** For each purpose on one target. It also bounds how many answers are in memory. */
  public static final int PER_TARGET = 3;

  /** For the whole process, since each holds its place, and its buffers, for minutes. */
  private static final int EXPORTS = 2;

  /** One pool's part of the limit. */
  static final class Share {
    private final ConnectionSource<?> source;
    private final ConnectionTarget target;

    /** The purpose of each connection that is lent. */
    private final List<Lease.Purpose> lent = new ArrayList<>();

    private final AtomicInteger size = new AtomicInteger();
    private int appliedSize;

    Share(ConnectionTarget target, ConnectionSource<?> source) {
      this.source = source;
      this.target = target;
    }

    private int busy() {
      return lent.size();
    }

    private int withOverhead(int connections) {
      return connections == 0 ? 0 : connections + source.overhead();
    }

    /** The least that it can shrink to now. */
    private int pinned() {
      return busy() == 0 || source.shrinksWhileBusy() ? busy() : size.get();
    }

    /** Closing connections takes time, so it is done outside the limit's own lock. */
    private synchronized void applySize() {
      if (appliedSize != size.get()) {
        appliedSize = size.get();
        source.resize(appliedSize);
      }
    }
  }

  /** {@code admitted} gives the shares that must be down to their size before the work starts. */
  private record Request(
      Share share, Lease.Purpose purpose, CompletableFuture<List<Share>> admitted) {}

  /** Those that may hold connections, the least recently used first. */
  private final Set<Share> shares = new LinkedHashSet<>();

  private final List<Request> waiting = new ArrayList<>();

  /** Runs work that uses one connection of the share, once there is room for it. */
  <T> T within(Share share, Lease lease, Supplier<T> work) {
    Request request = new Request(share, lease.purpose(), new CompletableFuture<>());
    enqueue(request);
    lease.await(request.admitted());
    if (withdraw(request)) {
      lease.call().checkActive();
      throw lease.timedOut(
          " before anything was sent: other calls hold all the connections to this server. Try again when they are over, or call diagnose.");
    }
    try {
      request.admitted().join().forEach(Share::applySize);
      return work.get();
    } finally {
      leave(request);
    }
  }

  private synchronized void enqueue(Request request) {
    if (!admit(request)) {
      waiting.add(request);
    }
  }

  private synchronized boolean withdraw(Request request) {
    return !request.admitted().isDone() && waiting.remove(request);
  }

  private synchronized void leave(Request request) {
    request.share().lent.remove(request.purpose());
    waiting.removeIf(this::admit);
  }

  synchronized void remove(Share share) {
    shares.remove(share);
  }

  private boolean admit(Request request) {
    Share share = request.share();
    if (Collections.frequency(share.lent, request.purpose()) == PER_TARGET
        || (request.purpose() == Lease.Purpose.EXPORT && exports() == EXPORTS)) {
      return false;
    }
    int ceiling =
        switch (request.purpose()) {
          case EXPORT, READ -> PER_SERVER - 2;
          case DIAGNOSIS -> PER_SERVER - 1;
          case CANCELLATION -> PER_SERVER;
        };
    List<Share> others =
        shares.stream()
            .filter(other -> other != share && other.target.sharesServerWith(share.target))
            .toList();
    boolean grows = share.busy() == share.size.get();
    int own = share.withOverhead(share.busy() + 1);
    // A connection that is open already costs nothing more, but a read must not take the place that
    // a diagnosis left between two of its own.
    if (own + total(others, grows || share.source.shrinksWhileBusy() ? Share::pinned : Share::busy)
        > ceiling) {
      return false;
    }

    if (grows) {
      for (Share other : others) {
        if (own + total(others, each -> each.size.get()) > ceiling) {
          other.size.set(other.pinned());
        }
      }
      share.size.incrementAndGet();
    }

    share.lent.add(request.purpose());
    shares.remove(share);
    shares.add(share);
    request.admitted().complete(Stream.concat(others.stream(), Stream.of(share)).toList());
    return true;
  }

  private int exports() {
    return shares.stream()
        .mapToInt(share -> Collections.frequency(share.lent, Lease.Purpose.EXPORT))
        .sum();
  }

  private static int total(List<Share> shares, ToIntFunction<Share> connections) {
    return shares.stream()
        .mapToInt(share -> share.withOverhead(connections.applyAsInt(share)))
        .sum();
  }
}
