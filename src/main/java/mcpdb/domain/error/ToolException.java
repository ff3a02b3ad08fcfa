package mcpdb.domain.error;

import static java.util.Objects.requireNonNull;

import mcpdb.domain.call.Limits;

/** A failure meant for the model. Its message says what happened and what to do next. */
public class ToolException extends RuntimeException {
  private final ErrorKind kind;

  public ToolException(ErrorKind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static ToolException refused(String message) {
    return new ToolException(ErrorKind.REFUSED, message);
  }

  public static ToolException invalid(String message) {
    return new ToolException(ErrorKind.INVALID_ARGUMENT, message);
  }

  public static ToolException notFound(String message) {
    return new ToolException(ErrorKind.NOT_FOUND, message);
  }

  public static ToolException failed(String message) {
    return new ToolException(ErrorKind.QUERY_FAILED, message);
  }

  /** {@code what} is past {@link Limits#MAX_BUFFERED_BYTES}. */
  public static ToolException tooLarge(String what) {
    return failed(
        what
            + " is larger than "
            + (Limits.MAX_BUFFERED_BYTES >> 20)
            + " MB. Ask for less: fewer fields, or a part of the large value.");
  }

  public ErrorKind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** The same failure with a line added; an empty line adds nothing. */
  public ToolException withHint(String hint) {
    return hint.isEmpty() ? this : withMessage(getMessage() + "\n" + hint);
  }

  public ToolException withMessage(String message) {
    return new ToolException(kind, message);
  }

  /** The text of the error reply. */
  public String reply() {
    return kind.label() + ": " + getMessage();
  }
}
