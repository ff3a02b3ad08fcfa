package mcpdb.connection;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Limits;
import mcpdb.domain.Threads;
import mcpdb.driver.DatabaseDriver;

/**
 * Lends drivers, and keeps the eight that were used last. An evicted driver closes once its last
 * borrower is done.
 */
public final class DriverCache implements AutoCloseable {
  static final int CAPACITY = 8;

  private record Key(ConnectionTarget target, Limits limits) {}

  private static final class Entry {
    final DatabaseDriver driver;
    int borrowers;

    Entry(DatabaseDriver driver) {
      this.driver = driver;
    }
  }

  private final BiFunction<ConnectionTarget, Limits, DatabaseDriver> opener;
  private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * One of these is taken back if it is wanted again, or many calls over many databases would each
   * open a pool of their own.
   */
  private final Map<Key, Entry> evictedButLent = new HashMap<>();

  public DriverCache(BiFunction<ConnectionTarget, Limits, DatabaseDriver> opener) {
    this.opener = opener;
  }

  <T> T lend(ConnectionTarget target, Limits limits, Function<DatabaseDriver, T> borrower) {
    Key key = new Key(target, limits);
    Entry entry = take(key);
    try {
      return borrower.apply(entry.driver);
    } finally {
      giveBack(key, entry);
    }
  }

  private synchronized Entry take(Key key) {
    Entry entry = entries.get(key);
    if (entry == null) {
      entry =
          evictedButLent.containsKey(key)
              ? evictedButLent.remove(key)
              : new Entry(opener.apply(key.target(), key.limits()));
      entries.put(key, entry);
      if (entries.size() > CAPACITY) {
        evict(entries.keySet().iterator().next());
      }
    }
    entry.borrowers++;
    return entry;
  }

  private synchronized void giveBack(Key key, Entry entry) {
    if (--entry.borrowers == 0 && !evictedButLent.isEmpty() && evictedButLent.remove(key, entry)) {
      closeAside(entry);
    }
  }

  private void evict(Key key) {
    Entry entry = requireNonNull(entries.remove(key));
    if (entry.borrowers == 0) {
      closeAside(entry);
    } else {
      evictedButLent.put(key, entry);
    }
  }

  /** Closing talks to a server that may not answer, so no call waits for it. */
  private static Thread closeAside(Entry entry) {
    return Threads.start("close", entry.driver::close);
  }

  /** Says goodbye to the servers, for up to half a second. */
  @Override
  public void close() {
    List<Thread> closing;
    synchronized (this) {
      closing = entries.values().stream().map(DriverCache::closeAside).toList();
      entries.clear();
    }
    Threads.await(500, () -> closing.stream().noneMatch(Thread::isAlive));
  }
}
