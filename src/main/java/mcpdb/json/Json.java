package mcpdb.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON. Numbers are Integer, Long, BigInteger or BigDecimal, never a double. */
public final class Json {
  public static final int MAX_DEPTH = 300;

  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** The text is not one JSON value. The message gives the place and quotes none of the text. */
  public static final class MalformedException extends RuntimeException {
    MalformedException(IOException cause) {
      super(describe(cause));
    }

    private static String describe(IOException cause) {
      return cause instanceof JsonProcessingException e && e.getLocation() != null
          ? "not valid JSON at line "
              + e.getLocation().getLineNr()
              + ", column "
              + e.getLocation().getColumnNr()
          : "not valid JSON, or nested more than " + MAX_DEPTH + " deep";
    }
  }

  private Json() {}

  public static @Nullable Object parse(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return whole(parser);
    } catch (IOException e) {
      throw new MalformedException(e);
    }
  }

  public static @Nullable Object parse(byte[] utf8, int offset, int length) {
    try (JsonParser parser = FACTORY.createParser(utf8, offset, length)) {
      return whole(parser);
    } catch (IOException e) {
      throw new MalformedException(e);
    }
  }

  private static @Nullable Object whole(JsonParser parser) throws IOException {
    if (parser.nextToken() == null) {
      throw new JsonParseException(parser, "no value");
    }
    Object value = read(parser);
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "text after the value");
    }
    return value;
  }

  /** Reads the value at the parser's current token. */
  public static @Nullable Object read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          object.put(name, read(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        List<@Nullable Object> array = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser));
        }
        yield array;
      }
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      default -> null;
    };
  }

  /** Compact JSON. */
  public static String write(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value instanceof String text) {
      if (out instanceof UTF8JsonGenerator) {
        // The JDK encodes in bulk, and the generator a character at a time.
        byte[] bytes = text.getBytes(UTF_8);
        out.writeUTF8String(bytes, 0, bytes.length);
      } else {
        out.writeString(text);
      }
    } else if (value instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        out.writeFieldName(entry.getKey().toString());
        write(out, entry.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof Collection<?> array) {
      out.writeStartArray();
      for (Object element : array) {
        write(out, element);
      }
      out.writeEndArray();
    } else {
      out.writeObject(value);
    }
  }

  /** An object from names and values in turn, kept in that order. Null values are left out. */
  public static Map<String, Object> object(@Nullable Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      if (value != null) {
        object.put(String.valueOf(namesAndValues[i]), value);
      }
    }
    return object;
  }

  /** The value as an object; an empty one if it is anything else. */
  @SuppressWarnings("unchecked") // Parsed objects have only string keys.
  public static Map<String, Object> map(@Nullable Object value) {
    return value instanceof Map<?, ?> ? (Map<String, Object>) value : Map.of();
  }

  /** The value as an array; an empty one if it is anything else. */
  public static List<?> list(@Nullable Object value) {
    return value instanceof List<?> array ? array : List.of();
  }

  /** The value below a chain of member names, or null. */
  public static @Nullable Object at(@Nullable Object value, String... path) {
    Object current = value;
    for (String name : path) {
      current = map(current).get(name);
    }
    return current;
  }

  /** A string as it is, any other value as JSON, and null as empty. */
  public static String text(@Nullable Object value) {
    return value == null ? "" : value instanceof String text ? text : write(value);
  }
}
