package mcpdb.domain;

/** The operator's limits on a call. */
public record Limits(
    int queryTimeoutMillis, int connectTimeoutMillis, int maxRows, int maxReplyBytes) {
  public static final Limits DEFAULT = new Limits(30_000, 10_000, 1000, 40_000);

  /** Rows for a call that names no number. */
  public static final int DEFAULT_ROWS = 100;

  /** The most that a driver may hold in memory for one row, document or response. */
  public static final int MAX_BUFFERED_BYTES = 24 << 20;

  public Limits withQueryTimeout(int millis) {
    return new Limits(millis, connectTimeoutMillis, maxRows, maxReplyBytes);
  }
}
