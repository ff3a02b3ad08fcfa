package mcpdb.cli;

/** The verdicts of {@code doctor} with their exit statuses, worst first. */
enum Health {
  FAULTY(1),
  /** An account has excess rights, or something could not be checked. */
  DOUBTFUL(3),
  SOUND(0);

  private final int status;

  Health(int status) {
    this.status = status;
  }

  Health and(Health other) {
    return compareTo(other) <= 0 ? this : other;
  }

  int status(boolean strict) {
    return this == DOUBTFUL && !strict ? 0 : status;
  }
}
