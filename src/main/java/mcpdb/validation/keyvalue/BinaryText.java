package mcpdb.validation.keyvalue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Gives every byte string one spelling, for replies and arguments alike: text as it is, anything
 * else as {@code bytes(0x00ff)}. A bare {@code 0x00ff} would not do, since real keys and values
 * look like that.
 */
public final class BinaryText {
  private static final String OPEN = "bytes(0x";
  private static final Pattern BINARY = Pattern.compile("bytes\\(0x[0-9a-fA-F]*+\\)");
  private static final Pattern MISLEADING_NAME = Pattern.compile("[\\t\\r\\n]|\\*(:|$)");

  private BinaryText() {}

  /** Text that reads like the spelling of bytes is itself spelt as bytes. */
  public static String of(byte[] bytes) {
    boolean ascii = true;
    for (byte each : bytes) {
      if (each == 0x7f
          || (each >= 0 && each < ' ' && each != '\t' && each != '\n' && each != '\r')) {
        return hex(bytes);
      }
      ascii &= each >= 0;
    }
    try {
      String text =
          ascii
              ? new String(bytes, UTF_8)
              : UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return isBinary(text) ? hex(bytes) : text;
    } catch (CharacterCodingException e) {
      return hex(bytes);
    }
  }

  public static byte[] bytes(String text) {
    return isBinary(text)
        ? HexFormat.of().parseHex(text, OPEN.length(), text.length() - 1)
        : text.getBytes(UTF_8);
  }

  public static boolean isBinary(String text) {
    return text.startsWith(OPEN) && text.length() % 2 == 1 && BINARY.matcher(text).matches();
  }

  /**
   * A key's name, spelt as bytes also where it would be trimmed, would break a line, or would read
   * as a group of keys.
   */
  public static String name(String key) {
    return key.isEmpty() || !key.equals(key.strip()) || MISLEADING_NAME.matcher(key).find()
        ? hex(bytes(key))
        : key;
  }

  private static String hex(byte[] bytes) {
    return OPEN + HexFormat.of().formatHex(bytes) + ")";
  }
}
