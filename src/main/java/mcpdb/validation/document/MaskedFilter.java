package mcpdb.validation.document;

import static mcpdb.validation.document.MaskedUses.FILTERING;
import static mcpdb.validation.document.MaskedUses.each;
import static mcpdb.validation.document.MaskedUses.members;
import static mcpdb.validation.document.MaskedUses.refusal;

import java.util.Map;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Refuses a filter on a masked value, and tells whether another may run before the mask. */
record MaskedFilter(MaskedUses uses) {
  boolean filter(BsonValue filter, String path, MaskedPaths here) {
    boolean blind = true;
    for (BsonValue part : each(filter)) {
      if (part.isArray()) {
        blind &= filter(part, path, here);
      }
      for (Map.Entry<String, BsonValue> test : members(part).entrySet()) {
        blind &= test(test.getKey(), test.getValue(), path, here);
      }
    }
    return blind;
  }

  private boolean test(String key, BsonValue operand, String path, MaskedPaths here) {
    switch (key) {
      case "$expr" -> {
        uses.computed(operand, FILTERING);
        return uses.root().isEmpty();
      }
      case "$jsonSchema" -> {
        schema(operand, "$$ROOT", uses.root());
        return uses.root().isEmpty();
      }
      case "$text", "$comment" -> {
        return true;
      }
      case "$and", "$or", "$nor", "$not", "$elemMatch" -> {
        return filter(operand, path, here);
      }
      default -> {}
    }
    boolean operator = !isName(key);
    String name = operator ? path : path.isEmpty() ? key : path + "." + key;
    MaskedPaths field = operator ? here : here.at(key);
    if (path.isEmpty() && !operator && asksForNull(operand) && isOutermostMask(key, here)) {
      // The mask keeps null and absence, so the masked document has the answer.
      return false;
    }
    boolean literal = key.matches("\\$(eq|ne|gte?|lte?|n?in)");
    boolean whole =
        each(operand).stream()
            .anyMatch(
                value ->
                    value instanceof BsonDocument document
                        && (literal || document.keySet().stream().anyMatch(MaskedFilter::isName)));
    boolean place = key.matches("\\$(geo.*|within|near.*)");
    if (field.isMasked()
        || ((whole || place) && field.isNamed())
        || (place && field.at("coordinates").isMasked())) {
      throw refusal(FILTERING, name, field);
    }
    // A comparison of documents reaches a value only through its name, which is then in the
    // operand.
    return place ? field.isEmpty() : filter(operand, name, field);
  }

  private static boolean asksForNull(BsonValue operand) {
    return operand.isNull()
        || (operand instanceof BsonDocument tests
            && !tests.isEmpty()
            && tests.entrySet().stream()
                .allMatch(
                    test ->
                        test.getKey().equals("$exists")
                            || (test.getKey().matches("\\$(eq|ne)") && test.getValue().isNull())));
  }

  private static boolean isOutermostMask(String key, MaskedPaths document) {
    int dot = key.lastIndexOf('.');
    return document.at(key).isMasked()
        && !(dot < 0 ? document : document.at(key.substring(0, dot))).isMasked();
  }

  /** The fields of a DBRef look like operators. */
  private static boolean isName(String key) {
    return !key.startsWith("$") || key.matches("\\$(ref|id|db)");
  }

  private static void schema(BsonValue schema, String name, MaskedPaths here) {
    for (BsonValue part : each(schema)) {
      members(part)
          .forEach(
              (keyword, rule) -> {
                if (keyword.equals("properties")) {
                  members(rule).forEach((field, inner) -> schema(inner, field, here.at(field)));
                } else if (here.isMasked()
                    || (here.isNamed()
                        && !rule.isBoolean()
                        && keyword.matches("enum|uniqueItems|(pattern|additional)Properties"))) {
                  throw refusal(FILTERING, name, here);
                } else {
                  schema(rule, name, here);
                }
              });
    }
  }
}
