package mcpdb.domain.health;

/**
 * One conclusion of a diagnosis or plan.
 *
 * @param text what was seen, with its evidence
 * @param nextStep what a person can do, or empty; a statement for them stands on a line of its own
 */
public record Finding(Severity severity, String text, String nextStep) {
  /** Worst first. */
  public enum Severity {
    CRITICAL,
    WARNING,
    /** A right or an extension is missing, so nothing can be said. */
    UNCHECKED,
    /** No problem by itself, but a possible cause, so the overview shows it. */
    NOTICE,
    /** The engine has no such thing. */
    ABSENT,
    INFO
  }

  public static Finding critical(String text, String nextStep) {
    return new Finding(Severity.CRITICAL, text, nextStep);
  }

  public static Finding warning(String text, String nextStep) {
    return new Finding(Severity.WARNING, text, nextStep);
  }

  public static Finding unchecked(String text, String howToGrant) {
    return new Finding(Severity.UNCHECKED, text, howToGrant);
  }

  public static Finding notice(String text, String nextStep) {
    return new Finding(Severity.NOTICE, text, nextStep);
  }

  public static Finding absent(String text) {
    return new Finding(Severity.ABSENT, text, "");
  }

  public static Finding info(String text) {
    return new Finding(Severity.INFO, text, "");
  }
}
