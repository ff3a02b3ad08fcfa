package mcpdb.validation.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BSONException;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonRegularExpression;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;
import org.bson.json.JsonParseException;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;

/**
 * The values that words, the shell's constructors and Extended JSON's wrappers stand for. A bad one
 * is an {@link IllegalArgumentException}.
 */
final class Literals {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][+-]?\\d{1,4})?");
  private static final Pattern DATE =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d[\\d:.]*) ?(?:Z|([+-]\\d\\d):?(\\d\\d)?)?)?");
  private static final Map<String, String> CONSTRUCTORS =
      Map.of(
          "$oid",
          "ObjectId",
          "$date",
          "ISODate",
          "$numberInt",
          "NumberInt",
          "$numberLong",
          "NumberLong",
          "$numberDouble",
          "Double",
          "$numberDecimal",
          "NumberDecimal",
          "$uuid",
          "UUID");
  private static final Set<String> RARE_WRAPPERS =
      Set.of(
          "$binary",
          "$timestamp",
          "$regularExpression",
          "$minKey",
          "$maxKey",
          "$code",
          "$symbol",
          "$dbPointer",
          "$undefined");

  private Literals() {}

  static BsonValue word(String word) {
    return switch (word) {
      case "true" -> BsonBoolean.TRUE;
      case "false" -> BsonBoolean.FALSE;
      case "null" -> BsonNull.VALUE;
      case "NaN", "Infinity", "-Infinity" -> new BsonDouble(Double.parseDouble(word));
      case "MinKey" -> new BsonMinKey();
      case "MaxKey" -> new BsonMaxKey();
      default -> number(word);
    };
  }

  /** The first of int, long, double and decimal that keeps every digit. */
  private static BsonValue number(String word) {
    if (!NUMBER.matcher(word).matches()) {
      throw new IllegalArgumentException(word + " is not a value; text goes in quotes");
    }
    BigDecimal exact = new BigDecimal(word);
    if (word.chars().noneMatch(c -> c == '.' || c == 'e' || c == 'E')) {
      int bits = exact.unscaledValue().bitLength();
      if (bits < Long.SIZE) {
        return bits < Integer.SIZE
            ? new BsonInt32(exact.intValue())
            : new BsonInt64(exact.longValue());
      }
    }
    double near = Double.parseDouble(word);
    boolean spellsDouble =
        Double.isFinite(near)
            && (new BigDecimal(NumberOutput.toString(near, true)).compareTo(exact) == 0
                || new BigDecimal(near).round(new MathContext(exact.precision())).compareTo(exact)
                    == 0);
    // A whole number means just that number, whichever double lies nearest.
    boolean whole =
        exact.scale() == 0 && Double.isFinite(near) && new BigDecimal(near).compareTo(exact) != 0;
    return spellsDouble && !whole ? new BsonDouble(near) : decimal(word);
  }

  private static BsonValue decimal(String text) {
    try {
      return new BsonDecimal128(Decimal128.parse(text));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "no MongoDB number holds " + text + " exactly; a decimal has 34 digits", e);
    }
  }

  /** The value that the document wraps, or else the document. */
  static BsonValue unwrap(BsonDocument document) {
    String key = document.isEmpty() ? "" : document.getFirstKey();
    String constructor = CONSTRUCTORS.get(key);
    if (constructor != null && document.size() == 1) {
      return construct(constructor, List.copyOf(document.values()));
    }
    if (!RARE_WRAPPERS.contains(key)) {
      return document;
    }
    try {
      BsonValue value =
          requireNonNull(
              BsonDocument.parse(new BsonDocument("value", document).toJson()).get("value"));
      if (value.isDocument()) {
        throw new IllegalArgumentException(key + " is malformed");
      }
      return value instanceof BsonRegularExpression regex
          ? regex(regex.getPattern(), regex.getOptions())
          : value;
    } catch (JsonParseException | BSONException e) {
      throw new IllegalArgumentException(key + " is malformed: " + e.getMessage(), e);
    }
  }

  static BsonValue construct(String name, List<BsonValue> arguments) {
    String first = text(arguments, 0);
    try {
      return switch (name) {
        case "ObjectId", "ObjectID" -> objectId(first);
        case "ISODate", "Date" ->
            new BsonDateTime(
                arguments.isEmpty()
                    ? System.currentTimeMillis()
                    : arguments.size() == 1 && arguments.get(0).isNumber()
                        ? new BigDecimal(first).longValueExact()
                        : millis(first));
        case "NumberInt", "Int32" -> new BsonInt32(Integer.parseInt(first));
        case "NumberLong", "Long" -> new BsonInt64(Long.parseLong(first));
        case "Double" -> new BsonDouble(Double.parseDouble(first));
        case "NumberDecimal", "Decimal128" -> decimal(first);
        case "UUID" -> uuid(first.replace("-", ""));
        case "BinData" ->
            new BsonBinary(
                (byte) Integer.parseInt(first), Base64.getDecoder().decode(text(arguments, 1)));
        case "Timestamp" ->
            arguments.size() == 1 && arguments.get(0).isDocument()
                ? unwrap(new BsonDocument("$timestamp", arguments.get(0)))
                : new BsonTimestamp(
                    Integer.parseUnsignedInt(first), Integer.parseUnsignedInt(text(arguments, 1)));
        case "RegExp" -> regex(first, text(arguments, 1));
        case "MinKey", "MaxKey" -> word(name);
        default ->
            throw new IllegalArgumentException(
                name + "(…) is not a value, and no JavaScript is run; give the JSON alone");
      };
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      throw new IllegalArgumentException(name + " cannot hold \"" + first + "\"", e);
    }
  }

  static BsonValue regex(String pattern, String flags) {
    if (pattern.indexOf(0) >= 0 || flags.indexOf(0) >= 0) {
      throw new IllegalArgumentException("a pattern holds a zero character; write \\x00");
    }
    // JavaScript's g does not change whether a text matches, and MongoDB rejects it.
    return new BsonRegularExpression(pattern, flags.replace("g", ""));
  }

  private static BsonValue objectId(String hex) {
    if (!ObjectId.isValid(hex)) {
      throw new IllegalArgumentException("an ObjectId is 24 hexadecimal digits");
    }
    return new BsonObjectId(new ObjectId(hex));
  }

  private static BsonValue uuid(String hex) {
    if (hex.length() != 32) {
      throw new IllegalArgumentException("a UUID is 32 hexadecimal digits");
    }
    return new BsonBinary(BsonBinarySubType.UUID_STANDARD, HexFormat.of().parseHex(hex));
  }

  /** Without an offset the time is in UTC, as in the shell's ISODate. */
  private static long millis(String text) {
    Matcher date = DATE.matcher(text);
    if (!date.matches()) {
      throw new IllegalArgumentException("a date is written 2024-03-01 or 2024-03-01T08:30:00Z");
    }
    String offset =
        date.group(3) == null ? "Z" : date.group(3) + ":" + requireNonNullElse(date.group(4), "00");
    return OffsetDateTime.parse(
            date.group(1) + "T" + requireNonNullElse(date.group(2), "00:00") + offset)
        .toInstant()
        .toEpochMilli();
  }

  private static String text(List<BsonValue> arguments, int position) {
    BsonValue value = position < arguments.size() ? arguments.get(position) : BsonNull.VALUE;
    return switch (value.getBsonType()) {
      case STRING -> value.asString().getValue();
      case INT32, INT64 -> String.valueOf(value.asNumber().longValue());
      case DOUBLE -> NumberOutput.toString(value.asDouble().getValue(), true);
      case DECIMAL128 -> value.asDecimal128().getValue().toString();
      default -> "";
    };
  }
}
