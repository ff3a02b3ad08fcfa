package mcpdb.domain.health;

/**
 * A figure to hold against a limit. The thresholds are the same on every engine.
 *
 * @param limit 0 where there is none
 * @param remedy what a person can do when it is too high
 */
public record Gauge(Kind kind, String subject, double value, double limit, String remedy) {
  /** What is measured. */
  public enum Kind {
    /** Open connections, of the most allowed. */
    CONNECTIONS,
    /** Things of which the server allows only so many. */
    QUOTA,
    /** The greatest value of a key, of what a column that refers to it can hold. */
    REFERENCE,
    /** A sequence's last value, of its greatest. */
    SEQUENCE,
    /** Dead rows, of live and dead ones together. */
    DEAD_ROWS,
    /** Active parts in a partition, of the number at which inserts fail. */
    PARTS,
    /** Bytes in use, of those allowed. */
    MEMORY,
    /** Bytes in use, of those that the file system holds. */
    DISK,
    /** Seconds behind the primary. */
    REPLICATION_LAG
  }
}
