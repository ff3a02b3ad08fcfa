package mcpdb.domain.error;

/** The seven ways in which a call fails. The label starts the reply. */
public enum ErrorKind {
  REFUSED("Refused"),
  INVALID_ARGUMENT("Invalid argument"),
  NOT_FOUND("Not found"),
  WRONG_ENGINE("Wrong engine"),
  CANNOT_CONNECT("Cannot connect"),
  TIMED_OUT("Timed out"),
  QUERY_FAILED("Query failed");

  private final String label;

  ErrorKind(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
