package mcpdb.engine.sql;

import java.util.List;
import java.util.Set;
import mcpdb.domain.call.Limits;
import mcpdb.validation.sql.FunctionUse;

/**
 * Reads that share a connection and a snapshot.
 *
 * @param functions what the user's statements may call, which the catalog must first show to be
 *     harmless
 * @param rowByRow whether a first attempt threw {@link TooLarge}
 */
public record Batch(List<Read> reads, Set<FunctionUse> functions, boolean rowByRow) {
  /** The driver gave up on more than {@link Limits#MAX_BUFFERED_BYTES} at once. */
  public static final class TooLarge extends RuntimeException {}

  public long count(Read.Purpose purpose) {
    return reads.stream().filter(read -> read.purpose() == purpose).count();
  }
}
