package mcpdb.engine.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.engine.sql.Escapes;

/** How a TabSeparated cell of each kind of type becomes the value's own text. */
enum CellText {
  /** Never empty, and never escaped. */
  NUMBER,
  /** Text, or hex where the bytes are no text. */
  PLAIN,
  /** The same without the zero bytes that pad it, as {@code toString} gives it. */
  PADDED,
  BINARY,
  /** An array, tuple or map, which comes as a literal with escapes of its own. */
  LITERAL,
  /** A literal or a plain value, row by row. */
  VARIANT;

  private static final Pattern WRAPPERS =
      Pattern.compile(
          "^(Nullable\\(|LowCardinality\\(|SimpleAggregateFunction\\(\\w+(\\([^)]*\\))?, )*");

  private static String stem(String type) {
    return WRAPPERS.matcher(type).replaceFirst("").split("[()\\d]", 2)[0];
  }

  static ResultColumn.Type type(String type) {
    return switch (stem(type)) {
      case "Int", "UInt", "Float", "Decimal" -> ResultColumn.Type.NUMBER;
      case "String", "FixedString", "Enum" -> ResultColumn.Type.TEXT;
      case "Bool" -> ResultColumn.Type.BOOLEAN;
      case "Date", "DateTime", "Time" -> ResultColumn.Type.TEMPORAL;
      case "AggregateFunction" -> ResultColumn.Type.BINARY;
      case "JSON" -> ResultColumn.Type.JSON;
      default -> ResultColumn.Type.OTHER;
    };
  }

  static CellText of(String type) {
    return switch (stem(type)) {
      case "Int", "UInt", "Float", "Decimal" -> NUMBER;
      case "FixedString" -> PADDED;
      case "AggregateFunction" -> BINARY;
      case "Array", "Tuple", "Map", "Nested" -> LITERAL;
      case "Variant" -> VARIANT;
      default -> PLAIN;
    };
  }

  String read(byte[] line, int start, int end) {
    return switch (this) {
      case NUMBER -> new String(line, start, end - start, UTF_8);
      case LITERAL -> literal(ByteBuffer.wrap(line, start, end - start));
      case VARIANT -> (isLiteral(line, start, end) ? LITERAL : PLAIN).read(line, start, end);
      case BINARY -> hex(Escapes.undo(line, start, end));
      case PLAIN, PADDED -> text(Escapes.undo(line, start, end));
    };
  }

  /** Only a literal holds a quote that is not escaped; one without quotes has no escapes either. */
  private static boolean isLiteral(byte[] line, int start, int end) {
    for (int i = start; i < end; i += line[i] == '\\' ? 2 : 1) {
      if (line[i] == '\'') {
        return true;
      }
    }
    return false;
  }

  private String text(byte[] bytes) {
    int length = bytes.length;
    while (this == PADDED && length > 0 && bytes[length - 1] == 0) {
      length--;
    }
    String text = new String(bytes, 0, length, UTF_8);
    boolean damaged =
        text.indexOf('\uFFFD') >= 0
            && !Arrays.equals(text.getBytes(UTF_8), Arrays.copyOf(bytes, length));
    return damaged || text.indexOf('\0') >= 0 ? hex(bytes) : text;
  }

  private static String hex(byte[] bytes) {
    return requireNonNull(ResultColumn.hex(bytes));
  }

  /** Bytes that are no text become the escapes that ClickHouse reads back. */
  private static String literal(ByteBuffer bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    CharBuffer piece = CharBuffer.allocate(Math.min(bytes.remaining() + 2, 8192));
    StringBuilder text = new StringBuilder();
    while (bytes.hasRemaining()) {
      CoderResult result = decoder.decode(bytes, piece.clear(), true);
      text.append(piece.flip());
      if (result.isError()) {
        text.append("\\x").append(HexFormat.of().toHexDigits(bytes.get()));
      }
    }
    return text.toString();
  }
}
