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

  public UnknownNameException(ErrorKind kind, String message, Subject subject, String name) {
    super(kind, message);
    this.subject = subject;
    this.name = name;
  }

  @Override
  public ToolException withMessage(String message) {
    return new UnknownNameException(kind(), message, subject, name);
  }

  public Subject subject() {
    return subject;
  }

  /** The name as the engine reported it, perhaps qualified with dots. */
  public String name() {
    return name;
  }
}
