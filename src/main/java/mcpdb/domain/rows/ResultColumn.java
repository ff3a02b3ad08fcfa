package mcpdb.domain.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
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

  /** Hex where the bytes are not UTF-8, so that none of them is lost. */
  public static @Nullable String textOrHex(byte @Nullable [] bytes) {
    return bytes == null ? null : textOrHex(bytes, 0, bytes.length);
  }

  public static String textOrHex(byte[] bytes, int start, int end) {
    String text = new String(bytes, start, end - start, UTF_8);
    return text.indexOf('\uFFFD') < 0
            || UTF_8.encode(text).equals(ByteBuffer.wrap(bytes, start, end - start))
        ? text
        : "0x" + HexFormat.of().formatHex(bytes, start, end);
  }

  /** The text of a binary value. */
  public static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : "0x" + HexFormat.of().formatHex(bytes);
  }
}
