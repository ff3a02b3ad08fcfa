package mcpdb.domain.target;

/** A password or key, wrapped so that printing the value that holds it shows nothing. */
public record Secret(String reveal) implements Credential {
  public static final Secret NONE = new Secret("");

  @Override
  public Secret current() {
    return this;
  }

  public boolean isEmpty() {
    return reveal.isEmpty();
  }

  @Override
  public String toString() {
    return Secrets.MASK;
  }
}
