package mcpdb.domain.rows;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result. Its values travel as the engine's own text, and the type says what that is.
 */
public record ResultColumn(String name, Type type) {
  /** The kinds of value that a reader may want to treat differently. */
  public enum Type {
    TEXT,
    NUMBER,
    BOOLEAN,
    /** A date, a time or both. */
    TEMPORAL,
    /** Written as {@code 0x} and hex. */
    BINARY,
    JSON,
    /** Such as an array, an interval or a user's own type. */
    OTHER
  }

  public static List<ResultColumn> texts(List<String> names) {
    return names.stream().map(name -> new ResultColumn(name, Type.TEXT)).toList();
  }

  /** The text of a binary value. */
  public static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : "0x" + HexFormat.of().formatHex(bytes);
  }
}
