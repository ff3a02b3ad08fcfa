package mcpdb.domain.health;

/**
 * The time that one kind of statement has taken. Figures are negative when unknown.
 *
 * @param id the engine's id for the statement, or empty
 * @param statement its whole text, as far as the engine keeps it
 * @param rowsRead how many rows or documents it examined
 * @param rowsReturned how many it sent or changed
 * @param pagesRead how many pages of 8 KB it visited
 * @param secondsAgo when it last ran
 * @param detail further evidence, or empty
 * @param lockMillis the part of its time that it waited for locks
 */
public record StatementLoad(
    String id,
    String statement,
    long calls,
    double totalMillis,
    long rowsRead,
    long rowsReturned,
    long pagesRead,
    double secondsAgo,
    String detail,
    double lockMillis) {
  /**
   * What was added since an earlier look. Fewer calls mean that the count began again meanwhile.
   */
  public StatementLoad since(StatementLoad earlier) {
    return calls < earlier.calls
        ? this
        : new StatementLoad(
            id,
            statement,
            calls - earlier.calls,
            totalMillis - earlier.totalMillis,
            added(rowsRead, earlier.rowsRead),
            added(rowsReturned, earlier.rowsReturned),
            added(pagesRead, earlier.pagesRead),
            secondsAgo,
            "",
            lockMillis < 0 ? lockMillis : lockMillis - earlier.lockMillis);
  }

  private static long added(long now, long before) {
    return now < 0 ? now : now - before;
  }

  public StatementLoad withStatement(String text) {
    return new StatementLoad(
        id,
        text,
        calls,
        totalMillis,
        rowsRead,
        rowsReturned,
        pagesRead,
        secondsAgo,
        detail,
        lockMillis);
  }

  public static Builder of(String statement, long calls, double totalMillis) {
    return new Builder(statement, calls, totalMillis);
  }

  /** Whatever is not set stays empty or unknown. */
  public static final class Builder {
    private final String statement;
    private final long calls;
    private final double totalMillis;
    private String id = "";
    private long rowsRead = -1;
    private long rowsReturned = -1;
    private long pagesRead = -1;
    private double secondsAgo = -1;
    private String detail = "";
    private double lockMillis = -1;

    private Builder(String statement, long calls, double totalMillis) {
      this.statement = statement;
      this.calls = calls;
      this.totalMillis = totalMillis;
    }

    public Builder id(String value) {
      id = value;
      return this;
    }

    public Builder rowsRead(long value) {
      rowsRead = value;
      return this;
    }

    public Builder rowsReturned(long value) {
      rowsReturned = value;
      return this;
    }

    public Builder pagesRead(long value) {
      pagesRead = value;
      return this;
    }

    public Builder secondsAgo(double value) {
      secondsAgo = value;
      return this;
    }

    public Builder detail(String value) {
      detail = value;
      return this;
    }

    public Builder lockMillis(double value) {
      lockMillis = value;
      return this;
    }

    public StatementLoad build() {
      return new StatementLoad(
          id,
          statement,
          calls,
          totalMillis,
          rowsRead,
          rowsReturned,
          pagesRead,
          secondsAgo,
          detail,
          lockMillis);
    }
  }
}
