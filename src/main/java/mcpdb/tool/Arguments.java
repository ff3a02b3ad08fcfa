package mcpdb.tool;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments, read as clients really send them. An omitted one reads as empty, false or its
 * fallback.
 */
public final class Arguments {
  private final Map<String, Object> values;

  Arguments(ToolSpec spec, Map<String, Object> values) {
    this.values = values;
    List<String> names = spec.parameters().stream().map(Parameter::name).toList();
    for (String name : values.keySet()) {
      if (!names.contains(name)) {
        String problem = spec.name() + " has no argument " + Texts.shorten(name, 80);
        throw ToolException.invalid(problem + ". " + CloseNames.hintOrAll(name, names));
      }
    }
    for (Parameter parameter : spec.parameters()) {
      if (raw(parameter.name())
          .codePoints()
          .anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
        throw ToolException.refused(
            parameter.name()
                + " holds half of a surrogate pair, which is no character and would be sent as ?. Send the whole character, or leave it out.");
      }
      if (parameter.required() && isOmitted(values.get(parameter.name()))) {
        throw ToolException.invalid(spec.name() + " needs " + parameter.name() + ".");
      }
    }
  }

  private static boolean isOmitted(@Nullable Object value) {
    return value == null || (value instanceof String text && text.isBlank());
  }

  /** Exactly as sent; an object or array as its JSON. */
  public String raw(String name) {
    Object value = values.get(name);
    return isOmitted(value) ? "" : Json.text(value);
  }

  /** A single name or word, without space around it. */
  public String text(String name) {
    Object value = values.get(name);
    if (value instanceof List<?> list && list.size() == 1) {
      return Json.text(list.get(0)).strip();
    }
    if (value instanceof List<?> || value instanceof Map<?, ?>) {
      throw ToolException.invalid(name + " takes one string.");
    }
    return raw(name).strip();
  }

  public boolean flag(String name) {
    return switch (text(name).toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0", "" -> false;
      default -> throw ToolException.invalid(name + " takes true or false.");
    };
  }

  /** A number too large for an int reads as the largest. */
  public int number(String name, int fallback, int least) {
    String text = text(name);
    if (text.isEmpty()) {
      return fallback;
    }
    try {
      int number = new BigDecimal(text).min(BigDecimal.valueOf(Integer.MAX_VALUE)).intValueExact();
      if (number >= least) {
        return number;
      }
    } catch (NumberFormatException | ArithmeticException e) {
      // Reported below.
    }
    throw ToolException.invalid(name + " takes a whole number from " + least + " up.");
  }

  /** An array, the same as a JSON string, or a single item. */
  public List<String> strings(String name) {
    Object value = values.get(name);
    if (value instanceof String text && text.strip().startsWith("[")) {
      try {
        value = Json.parse(text);
      } catch (Json.MalformedException e) {
        // One name in brackets, as SQL Server quotes them.
      }
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Json::text).toList();
    }
    return isOmitted(value) ? List.of() : List.of(Json.text(value));
  }
}
