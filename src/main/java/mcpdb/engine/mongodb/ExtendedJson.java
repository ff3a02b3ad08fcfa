package mcpdb.engine.mongodb;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.StringWriter;
import java.time.Instant;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import org.bson.BsonBinary;
import org.bson.BsonBinaryReader;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonReader;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriter;
import org.bson.json.JsonWriterSettings;
import org.bson.json.StrictJsonWriter;

/**
 * Compact Extended JSON in which every value, pasted into a filter, finds its document. The library
 * has no setting for its spaces, nor for its escapes of emoji and combining marks, so names and
 * strings are given to it empty and then filled in.
 */
final class ExtendedJson extends JsonWriter {
  /**
   * Larger numbers go in strings, because a client written in JavaScript would round them on the
   * way back.
   */
  private static final long SAFE_INTEGER = (1L << 53) - 1;

  private static final long FIRST_ISO_DATE = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
  private static final long LAST_ISO_DATE =
      Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
  private static final int PIECE = 1 << 16;
  private static final JsonWriterSettings CANONICAL =
      JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();
  private static final JsonWriterSettings SETTINGS =
      JsonWriterSettings.builder()
          .outputMode(JsonMode.EXTENDED)
          .int32Converter((number, json) -> json.writeNumber(number.toString()))
          .int64Converter((number, json) -> number(json, "$numberLong", number.toString(), number))
          .doubleConverter(
              (number, json) ->
                  number(json, "$numberDouble", NumberOutput.toString(number, true), number))
          .dateTimeConverter(ExtendedJson::date)
          .binaryConverter(ExtendedJson::binary)
          .build();

  private final StringBuffer out;

  private ExtendedJson(StringWriter text) {
    super(text, SETTINGS);
    out = text.getBuffer();
  }

  static String write(BsonDocument document) {
    StringWriter text =
        new StringWriter(document instanceof RawBsonDocument raw ? raw.getByteLength() : 256) {
          @Override
          public void write(String token) {
            // Quoted text comes a character at a time, so these are only the library's separators.
            super.write(token.equals(": ") ? ":" : token.equals(" ") ? "" : token);
            checkSize(getBuffer());
          }
        };
    // Its own reader would first decode a raw document into a tree.
    try (BsonReader in =
        document instanceof RawBsonDocument raw
            ? new BsonBinaryReader(raw.getByteBuffer().asNIO())
            : document.asBsonReader()) {
      new ExtendedJson(text).pipe(in);
    }
    return text.toString();
  }

  static String write(BsonValue value) {
    String wrapped = write(new BsonDocument("", value));
    return wrapped.substring("{\"\":".length(), wrapped.length() - 1);
  }

  @Override
  protected void doWriteName(String name) {
    super.doWriteName("");
    fillIn(name, "\":");
  }

  @Override
  public void doWriteString(String value) {
    super.doWriteString("");
    fillIn(value, "\"");
  }

  /** In pieces, because escapes can make a text six times as long. */
  private void fillIn(String text, String end) {
    out.setLength(out.length() - end.length());
    for (int at = 0; at < text.length(); at += PIECE) {
      String piece = text.substring(at, Math.min(text.length(), at + PIECE));
      checkSize(out.append(JsonStringEncoder.getInstance().quoteAsString(piece)));
    }
    out.append(end);
  }

  private static void checkSize(CharSequence json) {
    if (json.length() > Limits.MAX_BUFFERED_BYTES) {
      throw ToolException.tooLarge("a document, as JSON,");
    }
  }

  private static void number(StrictJsonWriter json, String wrapper, String digits, Number number) {
    json.writeRaw(
        Math.abs(number.doubleValue()) <= (double) SAFE_INTEGER ? digits : wrap(wrapper, digits));
  }

  private static void date(long millis, StrictJsonWriter json) {
    if (millis >= FIRST_ISO_DATE && millis <= LAST_ISO_DATE) {
      json.writeRaw(wrap("$date", Instant.ofEpochMilli(millis).toString()));
    } else {
      CANONICAL.getDateTimeConverter().convert(millis, json);
    }
  }

  static boolean isUuid(BsonBinary binary) {
    return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
        && binary.getData().length == 16;
  }

  private static void binary(BsonBinary binary, StrictJsonWriter json) {
    if (isUuid(binary)) {
      json.writeRaw(wrap("$uuid", binary.asUuid().toString()));
    } else {
      CANONICAL.getBinaryConverter().convert(binary, json);
    }
  }

  private static String wrap(String wrapper, String text) {
    return "{\"" + wrapper + "\":\"" + text + "\"}";
  }
}
