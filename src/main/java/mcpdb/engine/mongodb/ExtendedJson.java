package mcpdb.engine.mongodb;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDbPointer;
import org.bson.BsonDocument;
import org.bson.BsonReader;
import org.bson.BsonRegularExpression;
import org.bson.BsonTimestamp;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;

/**
 * Writes BSON straight to compact Extended JSON in which every value, pasted into a filter, finds
 * its document.
 */
final class ExtendedJson {
  /**
   * Larger numbers go in strings, because a client written in JavaScript would round them on the
   * way back.
   */
  private static final long SAFE_INTEGER = (1L << 53) - 1;

  private static final long FIRST_ISO_DATE = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
  private static final long LAST_ISO_DATE =
      Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
  private static final int PIECE = 1 << 16;

  private final BsonReader in;
  private final StringBuilder out;

  private ExtendedJson(BsonReader in, int size) {
    this.in = in;
    out = new StringBuilder(size);
  }

  static String write(BsonDocument document) {
    try (BsonReader in = document.asBsonReader()) {
      ExtendedJson json =
          new ExtendedJson(
              in, 256 + (document instanceof RawBsonDocument raw ? raw.getByteLength() : 0));
      json.document();
      return json.out.toString();
    }
  }

  static String write(BsonValue value) {
    String wrapped = write(new BsonDocument("", value));
    return wrapped.substring("{\"\":".length(), wrapped.length() - 1);
  }

  private void document() {
    in.readStartDocument();
    out.append('{');
    for (boolean first = true; in.readBsonType() != BsonType.END_OF_DOCUMENT; first = false) {
      if (!first) {
        out.append(',');
      }
      string(in.readName()).append(':');
      value();
    }
    in.readEndDocument();
    out.append('}');
  }

  private void array() {
    in.readStartArray();
    out.append('[');
    for (boolean first = true; in.readBsonType() != BsonType.END_OF_DOCUMENT; first = false) {
      if (!first) {
        out.append(',');
      }
      value();
    }
    in.readEndArray();
    out.append(']');
  }

  private void value() {
    switch (in.getCurrentBsonType()) {
      case DOCUMENT -> document();
      case ARRAY -> array();
      case STRING -> string(in.readString());
      case BOOLEAN -> out.append(in.readBoolean());
      case INT32 -> out.append(in.readInt32());
      case INT64 -> {
        long number = in.readInt64();
        number(
            Long.toString(number),
            number >= -SAFE_INTEGER && number <= SAFE_INTEGER,
            "$numberLong");
      }
      case DOUBLE -> {
        double number = in.readDouble();
        number(
            NumberOutput.toString(number, true),
            Math.abs(number) <= (double) SAFE_INTEGER,
            "$numberDouble");
      }
      case DECIMAL128 -> wrap("$numberDecimal", in.readDecimal128().toString());
      case OBJECT_ID -> wrap("$oid", in.readObjectId().toHexString());
      case DATE_TIME -> date(in.readDateTime());
      case BINARY -> binary(in.readBinaryData());
      case NULL -> {
        in.readNull();
        out.append("null");
      }
      case TIMESTAMP -> {
        BsonTimestamp time = in.readTimestamp();
        out.append("{\"$timestamp\":{\"t\":")
            .append(Integer.toUnsignedLong(time.getTime()))
            .append(",\"i\":")
            .append(Integer.toUnsignedLong(time.getInc()))
            .append("}}");
      }
      case REGULAR_EXPRESSION -> {
        BsonRegularExpression regex = in.readRegularExpression();
        out.append("{\"$regularExpression\":{\"pattern\":");
        string(regex.getPattern()).append(",\"options\":");
        string(regex.getOptions()).append("}}");
      }
      case MIN_KEY -> {
        in.readMinKey();
        out.append("{\"$minKey\":1}");
      }
      case MAX_KEY -> {
        in.readMaxKey();
        out.append("{\"$maxKey\":1}");
      }
      case UNDEFINED -> {
        in.readUndefined();
        out.append("{\"$undefined\":true}");
      }
      case SYMBOL -> wrap("$symbol", in.readSymbol());
      case JAVASCRIPT -> wrap("$code", in.readJavaScript());
      case JAVASCRIPT_WITH_SCOPE -> {
        out.append("{\"$code\":");
        string(in.readJavaScriptWithScope()).append(",\"$scope\":");
        document();
        out.append('}');
      }
      case DB_POINTER -> {
        BsonDbPointer pointer = in.readDBPointer();
        out.append("{\"$dbPointer\":{\"$ref\":");
        string(pointer.getNamespace()).append(",\"$id\":");
        wrap("$oid", pointer.getId().toHexString());
        out.append("}}");
      }
      case END_OF_DOCUMENT -> throw new IllegalStateException("no value");
    }
    checkSize();
  }

  private void number(String digits, boolean safe, String wrapper) {
    if (safe) {
      out.append(digits);
    } else {
      wrap(wrapper, digits);
    }
  }

  private void date(long millis) {
    if (millis >= FIRST_ISO_DATE && millis <= LAST_ISO_DATE) {
      wrap("$date", Instant.ofEpochMilli(millis).toString());
    } else {
      out.append("{\"$date\":{\"$numberLong\":\"").append(millis).append("\"}}");
    }
  }

  static boolean isUuid(BsonBinary binary) {
    return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
        && binary.getData().length == 16;
  }

  private void binary(BsonBinary binary) {
    if (isUuid(binary)) {
      wrap("$uuid", binary.asUuid().toString());
    } else {
      out.append("{\"$binary\":{\"base64\":\"")
          .append(Base64.getEncoder().encodeToString(binary.getData()))
          .append("\",\"subType\":\"")
          .append(HexFormat.of().toHexDigits(binary.getType()))
          .append("\"}}");
    }
  }

  private void wrap(String wrapper, String text) {
    out.append("{\"").append(wrapper).append("\":");
    string(text).append('}');
  }

  /** In pieces, because escapes can make a text six times as long. */
  private StringBuilder string(String text) {
    out.append('"');
    for (int at = 0; at < text.length(); at += PIECE) {
      String piece = text.substring(at, Math.min(text.length(), at + PIECE));
      if (isPlain(piece)) {
        out.append(piece);
      } else {
        JsonStringEncoder.getInstance().quoteAsString(piece, out);
      }
      checkSize();
    }
    return out.append('"');
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        return false;
      }
    }
    return true;
  }

  private void checkSize() {
    if (out.length() > Limits.MAX_BUFFERED_BYTES) {
      throw ToolException.tooLarge("a document, as JSON,");
    }
  }
}
