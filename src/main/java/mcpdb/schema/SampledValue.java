package mcpdb.schema;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * One value of a sample, with its place in an order.
 *
 * @param type as a reader of JSON would name it; empty for a SQL cell
 * @param place its rank at the engine, or the number or instant that it stands for; null where the
 *     text decides
 */
record SampledValue(String text, String type, @Nullable BigDecimal place) {
  /** Values of different types sort as MongoDB has them. */
  private static final List<String> TYPES =
      List.of("", "number", "string", "binary", "uuid", "objectId", "boolean", "date");

  private static final BigDecimal BEYOND = new BigDecimal("1e9999");

  static final Comparator<SampledValue> ORDER =
      Comparator.<SampledValue>comparingInt(
              value -> TYPES.contains(value.type()) ? TYPES.indexOf(value.type()) : TYPES.size())
          .thenComparing(
              (a, b) ->
                  a.place() != null && b.place() != null
                      ? a.place().compareTo(b.place())
                      : a.place() != null
                          ? -1
                          : b.place() != null
                              ? 1
                              : Arrays.compare(
                                  a.text().codePoints().toArray(),
                                  b.text().codePoints().toArray()));

  /** A plain JSON value, or one of Extended JSON. */
  static SampledValue of(Object json) {
    if (json instanceof Map<?, ?> typed) {
      Map.Entry<?, ?> first = typed.entrySet().iterator().next();
      return extended(
          first.getKey().toString().substring(1),
          Json.text(typed.size() == 1 ? first.getValue() : typed),
          first.getValue());
    }
    String text = Json.text(json);
    return json instanceof Number
        ? new SampledValue(text, "number", new BigDecimal(text))
        : new SampledValue(text, json instanceof Boolean ? "boolean" : "string", null);
  }

  private static SampledValue extended(String wrapper, String text, @Nullable Object inside) {
    try {
      if (wrapper.startsWith("number")) {
        return new SampledValue(
            text,
            "number",
            switch (text) {
              case "Infinity" -> BEYOND;
              case "-Infinity" -> BEYOND.negate();
              case "NaN" -> BEYOND.negate().scaleByPowerOfTen(1);
              default -> new BigDecimal(text);
            });
      }
      if (wrapper.equals("date")) {
        return new SampledValue(
            text,
            "date",
            inside instanceof String
                ? BigDecimal.valueOf(Instant.parse(text).toEpochMilli())
                : new BigDecimal(Json.text(Json.at(inside, "$numberLong"))));
      }
    } catch (NumberFormatException | DateTimeException e) {
      // A user's own object that only looks like Extended JSON.
      return new SampledValue(text, "object", null);
    }
    return new SampledValue(text, wrapper.equals("oid") ? "objectId" : wrapper, null);
  }
}
