package mcpdb.engine.redis;

import java.util.Comparator;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.validation.keyvalue.Command;

/**
 * What one reply may take of a server's memory. A server builds each reply whole and counts it
 * against {@code maxmemory}, so a large one evicts keys or makes writes fail.
 *
 * @param free the bytes that the server has, or is taken to have, below {@code maxmemory}
 * @param known whether the server said so
 */
record Budget(long free, boolean known) {
  /** A reply up to this size is sent without asking what the server has free. */
  static final long SMALL = 1 << 20;

  /** The room that is kept for each element whose size cannot be known before it is read. */
  private static final long ROOM_FOR_AN_ELEMENT = 16 << 20;

  private static final Budget UNKNOWN = new Budget(8 << 20, false);
  private static final Budget WITHOUT_MAXMEMORY = new Budget(2L << 30, true);

  /** That of the fullest among the nodes that hold these keys. */
  static Budget of(Nodes nodes, Lease lease, List<String> keys) {
    return keys.stream()
        .map(key -> nodes.owner(lease, key))
        .distinct()
        .map(node -> of(node.send(lease, Command.of("INFO", "memory"))))
        .min(Comparator.comparingLong(Budget::free))
        .orElse(UNKNOWN);
  }

  private static Budget of(Response memory) {
    if (memory.failed() || memory.info().text("maxmemory").isEmpty()) {
      return UNKNOWN;
    }
    Info info = memory.info();
    long limit = info.number("maxmemory");
    return limit == 0
        ? WITHOUT_MAXMEMORY
        : new Budget(Math.max(0, limit - info.number("used_memory")), true);
  }

  /** For a reply of many elements. Eight calls can run at once. */
  long bytes() {
    return clamp(free / 8);
  }

  /** For a value that cannot be split. */
  long bytesOfOne() {
    return clamp(free / 2);
  }

  /** How many elements of unknown size one reply may hold. */
  long elements() {
    return Math.max(1, free / ROOM_FOR_AN_ELEMENT);
  }

  private static long clamp(long bytes) {
    return Math.max(SMALL, Math.min(Limits.MAX_BUFFERED_BYTES, bytes));
  }

  /** Why a read was narrowed or refused. */
  String reason() {
    return "to spare the server's memory" + (known ? "" : " (with the right +info, more may fit)");
  }
}
