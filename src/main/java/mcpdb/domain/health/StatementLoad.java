package mcpdb.domain.health;

/**
 * The time that one kind of statement has taken.
 *
 * @param id the engine's id for the statement, or empty
 * @param statement its whole text, as far as the engine keeps it
 * @param rowsRead how many rows or documents it examined; negative when unknown
 * @param rowsReturned how many it sent or changed; negative when unknown
 * @param detail further evidence, or empty
 */
public record StatementLoad(
    String id,
    String statement,
    long calls,
    double totalMillis,
    long rowsRead,
    long rowsReturned,
    String detail) {
  public StatementLoad(String statement, long calls, double totalMillis, String detail) {
    this("", statement, calls, totalMillis, -1, -1, detail);
  }
}
