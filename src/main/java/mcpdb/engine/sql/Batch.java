package mcpdb.engine.sql;

import java.util.List;
import mcpdb.domain.call.Limits;
import mcpdb.validation.sql.Reach;

/**
 * Reads that share a connection and a snapshot.
 *
 * @param preamble statements to send first, whose settings must end with the batch
 * @param reach what the user's statements among them reach
 * @param rowByRow whether a first attempt threw {@link TooLarge}
 * @param cleanUp statements that end what the reads leave in the session in spite of a rollback.
 *     They run even if a read fails. Only PostgreSQL needs any.
 */
public record Batch(
    List<String> preamble, List<Read> reads, Reach reach, boolean rowByRow, List<String> cleanUp) {
  /** Statements of our own. */
  public static Batch of(List<Read> reads) {
    return new Batch(List.of(), reads, Reach.NOTHING, false, List.of());
  }

  Batch only(Read read) {
    return new Batch(preamble, List.of(read), reach, rowByRow, cleanUp);
  }

  /** Whether it holds nothing that a user wrote. */
  public boolean isOwn() {
    return count(Read.Purpose.CATALOG) == reads.size();
  }

  /** The driver gave up on more than {@link Limits#MAX_BUFFERED_BYTES} at once. */
  public static final class TooLarge extends RuntimeException {}

  public long count(Read.Purpose purpose) {
    return reads.stream().filter(read -> read.purpose() == purpose).count();
  }
}
