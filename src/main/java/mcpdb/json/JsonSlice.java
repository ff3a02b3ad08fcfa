package mcpdb.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * A JSON value left in its bytes. It can be taken apart without the memory that a tree would need,
 * and its numbers keep their own spelling. Malformed text gives a {@link Json.MalformedException}.
 */
public final class JsonSlice {
  /** Stands for a member that is not there. */
  public static final JsonSlice MISSING = of("null");

  /** Rewriting takes several times a value's size, and no reply shows so large a one whole. */
  private static final int MOST_REWRITTEN = 1 << 20;

  private final byte[] utf8;
  private final int start;
  private final int length;

  private JsonSlice(byte[] utf8, int start, int length) {
    this.utf8 = utf8;
    this.start = start;
    this.length = length;
  }

  public static JsonSlice of(String json) {
    return of(json.getBytes(UTF_8));
  }

  public static JsonSlice of(byte[] utf8) {
    return new JsonSlice(utf8, 0, utf8.length);
  }

  /**
   * Offers an object's members, or an array's elements under an empty name, until the visitor
   * returns false. Returns whether it took them all.
   */
  public boolean each(BiPredicate<String, JsonSlice> visitor) {
    try (JsonParser parser = parser()) {
      JsonToken first = parser.nextToken();
      if (first == null || !first.isStructStart()) {
        return true;
      }
      while (!parser.nextValue().isStructEnd()) {
        String name = first == JsonToken.START_OBJECT ? parser.currentName() : "";
        int from = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren().finishToken();
        int to = (int) parser.currentLocation().getByteOffset();
        if (!visitor.test(name, new JsonSlice(utf8, start + from, to - from))) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw new Json.MalformedException(e);
    }
  }

  /** An object's members in their order, in a map that the caller may change. */
  public Map<String, JsonSlice> members() {
    Map<String, JsonSlice> members = new LinkedHashMap<>();
    each(
        (name, value) -> {
          if (!name.isEmpty()) {
            members.put(name, value);
          }
          return true;
        });
    return members;
  }

  public boolean isObject() {
    return startsWith('{');
  }

  public boolean isArray() {
    return startsWith('[');
  }

  public boolean isText() {
    return startsWith('"');
  }

  public boolean isNull() {
    return startsWith('n');
  }

  /** A member or an element never starts with a space, though a whole text may. */
  private boolean startsWith(char first) {
    int at = start;
    while (at < start + length && Character.isWhitespace(utf8[at])) {
      at++;
    }
    return at < start + length && utf8[at] == first;
  }

  public JsonSlice get(String name) {
    return members().getOrDefault(name, MISSING);
  }

  /** An array's elements, or an object's values. */
  public List<JsonSlice> elements() {
    List<JsonSlice> elements = new ArrayList<>();
    each((name, value) -> elements.add(value));
    return elements;
  }

  /** The same as trees, of which only one at a time need be in memory. */
  public Stream<JsonNode> trees() {
    return elements().stream().map(JsonSlice::tree);
  }

  public JsonNode tree() {
    try {
      return JsonTrees.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(utf8, start, length);
    } catch (IOException e) {
      throw new Json.MalformedException(e);
    }
  }

  /** The object with these members, on one line. */
  public static String object(Map<String, JsonSlice> members) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    members.forEach((name, value) -> text.add(Json.write(name) + ":" + value.compact()));
    return text.toString();
  }

  /** On one line, without needless spaces or escapes. */
  public String compact() {
    if (length > MOST_REWRITTEN) {
      return toString().replace('\n', ' ').replace('\r', ' ');
    }
    StringWriter text = new StringWriter();
    try (JsonParser parser = parser();
        JsonGenerator out = Json.FACTORY.createGenerator(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
      }
    } catch (IOException e) {
      throw new Json.MalformedException(e);
    }
    return text.toString();
  }

  /** A search engine accepts comments in a document, and gives them back. */
  private JsonParser parser() throws IOException {
    return Json.FACTORY.createParser(utf8, start, length).enable(JsonParser.Feature.ALLOW_COMMENTS);
  }

  /** The text as it came. */
  @Override
  public String toString() {
    return new String(utf8, start, length, UTF_8);
  }
}
