package mcpdb.domain.call;

import mcpdb.domain.mask.Masks;

/**
 * The operator's limits on a lease.
 *
 * @param timeoutSetting the setting that gave {@code queryTimeoutMillis}
 */
public record Limits(
    int queryTimeoutMillis,
    String timeoutSetting,
    int connectTimeoutMillis,
    int maxRows,
    int maxReplyBytes,
    Masks masks) {
  public static final Limits DEFAULT =
      new Limits(30_000, "DB_QUERY_TIMEOUT_MS", 10_000, 1000, 40_000, Masks.DEFAULT);

  /** Rows for a call that names no number. */
  public static final int DEFAULT_ROWS = 100;

  /** The most that a driver may hold in memory for one row, document or response. */
  public static final int MAX_BUFFERED_BYTES = 24 << 20;

  /** With a profile's own time limit. */
  public Limits withQueryTimeout(int millis) {
    return withQueryTimeout(millis, "the profile's timeout_ms");
  }

  public Limits withQueryTimeout(int millis, String setting) {
    return new Limits(millis, setting, connectTimeoutMillis, maxRows, maxReplyBytes, masks);
  }

  public Limits with(Masks other) {
    return new Limits(
        queryTimeoutMillis, timeoutSetting, connectTimeoutMillis, maxRows, maxReplyBytes, other);
  }
}
