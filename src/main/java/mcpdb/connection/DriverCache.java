package mcpdb.connection;

import java.util.Iterator;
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
    boolean evicted;

    Entry(DatabaseDriver driver) {
      this.driver = driver;
    }
  }

  private final BiFunction<ConnectionTarget, Limits, DatabaseDriver> opener;
  private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  public DriverCache(BiFunction<ConnectionTarget, Limits, DatabaseDriver> opener) {
    this.opener = opener;
  }

  <T> T lend(ConnectionTarget target, Limits limits, Function<DatabaseDriver, T> borrower) {
    Entry entry = take(new Key(target, limits));
    try {
      return borrower.apply(entry.driver);
    } finally {
      giveBack(entry);
    }
  }

  private synchronized Entry take(Key key) {
    Entry entry = entries.get(key);
    if (entry == null) {
      entry = new Entry(opener.apply(key.target(), key.limits()));
      entries.put(key, entry);
      if (entries.size() > CAPACITY) {
        evictEldest();
      }
    }
    entry.borrowers++;
    return entry;
  }

  private synchronized void giveBack(Entry entry) {
    entry.borrowers--;
    closeIfUnused(entry);
  }

  private void evictEldest() {
    Iterator<Entry> eldestFirst = entries.values().iterator();
    Entry eldest = eldestFirst.next();
    eldestFirst.remove();
    eldest.evicted = true;
    closeIfUnused(eldest);
  }

  private void closeIfUnused(Entry entry) {
    if (entry.evicted && entry.borrowers == 0) {
      closeAside(entry);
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
