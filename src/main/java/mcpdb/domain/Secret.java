package mcpdb.domain;

/** A password or key, wrapped so that printing the value that holds it shows nothing. */
public record Secret(String reveal) {
  public static final Secret NONE = new Secret("");

  public boolean isEmpty() {
    return reveal.isEmpty();
  }

  @Override
  public String toString() {
    return "***";
  }
}
