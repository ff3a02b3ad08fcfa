package mcpdb.domain.error;

/** The engine does not know a name. The tool layer adds the closest real ones. */
public final class UnknownNameException extends ToolException {
  /** What the name was taken for. */
  public enum Subject {
    DATABASE,
    TABLE,
    COLUMN
  }

  private final Subject subject;
  private final String name;
  private final boolean typo;

  public UnknownNameException(ErrorKind kind, String message, Subject subject, String name) {
    this(kind, message, subject, name, false);
  }

  private UnknownNameException(
      ErrorKind kind, String message, Subject subject, String name, boolean typo) {
    super(kind, message);
    this.typo = typo;
    this.subject = subject;
    this.name = name;
  }

  @Override
  public ToolException withMessage(String message) {
    return new UnknownNameException(kind(), message, subject, name, typo);
  }

  /** The same failure, known to come from a user's own statement. */
  public UnknownNameException asTypo() {
    return new UnknownNameException(kind(), getMessage(), subject, name, true);
  }

  /** False where it may be a name that this program's own statements need. */
  public boolean isTypo() {
    return typo;
  }

  public Subject subject() {
    return subject;
  }

  /** The name as the engine reported it, perhaps qualified with dots. */
  public String name() {
    return name;
  }
}
