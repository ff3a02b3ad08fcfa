package mcpdb.engine.mongodb;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * One test of a field in a filter.
 *
 * @param operator {@code $expr} where the field is the argument of a function
 * @param required whether every matching document passes it
 */
record Comparison(String field, String operator, BsonValue value, boolean required) {
  static List<Comparison> in(BsonDocument filter) {
    List<Comparison> found = new ArrayList<>();
    filter(filter, "", true, found);
    return found;
  }

  private static void filter(
      BsonDocument filter, String parent, boolean required, List<Comparison> found) {
    filter.forEach(
        (key, value) -> {
          if (!key.startsWith("$")) {
            field(parent.isEmpty() ? key : parent + "." + key, value, required, found);
          } else if (List.of("$and", "$or", "$nor").contains(key)
              && value instanceof BsonArray branches) {
            branches.stream()
                .filter(BsonValue::isDocument)
                .forEach(
                    branch ->
                        filter(branch.asDocument(), parent, required && key.equals("$and"), found));
          } else if (key.equals("$expr")) {
            wrapped(value, 0)
                .forEach(field -> found.add(new Comparison(field, key, value, required)));
          } else if (!parent.isEmpty()) {
            field(parent, new BsonDocument(key, value), required, found);
          }
        });
  }

  private static void field(
      String field, BsonValue test, boolean required, List<Comparison> found) {
    if (!(test instanceof BsonDocument operators)
        || operators.isEmpty()
        || !operators.getFirstKey().startsWith("$")) {
      found.add(
          new Comparison(field, test.isRegularExpression() ? "$regex" : "$eq", test, required));
      return;
    }
    operators.forEach(
        (operator, value) -> {
          if (operator.equals("$elemMatch") && value instanceof BsonDocument element) {
            filter(element, field, required, found);
          } else if (operator.equals("$regex") && value instanceof BsonString pattern) {
            found.add(
                new Comparison(
                    field,
                    operator,
                    new BsonRegularExpression(
                        pattern.getValue(),
                        operators.get("$options") instanceof BsonString options
                            ? options.getValue()
                            : ""),
                    required));
          } else if (!operator.equals("$options")) {
            found.add(new Comparison(field, operator, value, required));
          }
        });
  }

  /** The fields that stand inside a function, and not only inside a comparison. */
  private static Stream<String> wrapped(BsonValue expression, int operators) {
    if (expression instanceof BsonDocument document) {
      return document.entrySet().stream()
          .flatMap(
              member ->
                  wrapped(
                      member.getValue(),
                      operators
                          + (member.getKey().equals("$and") || member.getKey().equals("$or")
                              ? 0
                              : 1)));
    }
    if (expression instanceof BsonArray array) {
      return array.stream().flatMap(element -> wrapped(element, operators));
    }
    return operators > 1
            && expression instanceof BsonString text
            && text.getValue().matches("\\$[^$].*")
        ? Stream.of(text.getValue().substring(1))
        : Stream.of();
  }

  /** The values that the field must equal or be ordered against. */
  List<BsonValue> operands() {
    return switch (operator) {
      case "$eq", "$gt", "$gte", "$lt", "$lte", "$regex" -> List.of(value);
      case "$in", "$all" -> value instanceof BsonArray array ? array : List.of();
      default -> List.of();
    };
  }

  /** Empty where an ordinary index would not narrow the read. */
  Optional<QueryShape.Use> use() {
    return Optional.ofNullable(
        !required
            ? null
            : switch (operator) {
              case "$eq", "$in", "$all" -> QueryShape.Use.EQUALITY;
              case "$gt", "$gte", "$lt", "$lte" -> QueryShape.Use.RANGE;
              case "$expr" -> QueryShape.Use.FUNCTION;
              case "$regex" ->
                  !(value instanceof BsonRegularExpression regex)
                      ? null
                      : !regex.getPattern().matches("(?s)(\\^|\\\\A)[^.].*")
                          ? QueryShape.Use.LEADING_WILDCARD
                          : regex.getOptions().contains("i")
                              ? QueryShape.Use.ANY_PATTERN
                              : QueryShape.Use.RANGE;
              default -> null;
            });
  }

  String text() {
    String operand =
        value instanceof BsonRegularExpression regex
            ? "/" + regex.getPattern() + "/" + regex.getOptions()
            : Texts.shorten(ExtendedJson.write(value), 200);
    return operator.equals("$expr") ? operand : field + " " + operator + " " + operand;
  }
}
