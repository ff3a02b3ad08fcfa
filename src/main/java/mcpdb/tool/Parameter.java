package mcpdb.tool;

/** One argument of a tool. */
public record Parameter(String name, Type type, boolean required, String description) {
  /** Flat and plain, because some clients drop the whole server over one unusual schema. */
  public enum Type {
    STRING,
    INTEGER,
    BOOLEAN,
    OBJECT,
    STRINGS,
    OBJECTS
  }

  public static Parameter required(String name, Type type, String description) {
    return new Parameter(name, type, true, description);
  }

  public static Parameter optional(String name, Type type, String description) {
    return new Parameter(name, type, false, description);
  }
}
