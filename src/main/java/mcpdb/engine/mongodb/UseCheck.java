package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import mcpdb.domain.target.Secrets;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * Makes the server fail a read that compares or computes on an object or array with a mask inside.
 * A rule such as {@code *.ssn} leaves that open until the document is seen.
 */
final class UseCheck {
  static final String SORTING = "Sorting on";
  private static final String MARK = "use of a masked value: ";

  /** Finds the use and the field in the server's error. */
  static final Pattern FAILED = Pattern.compile(MARK + "(\\w+ on) ([^']*)");

  /** Opens one level at each step, and keeps only masks and what could hold one. */
  private static final BsonValue HOLDS_MASK =
      BsonDocument.parse(
          """
          {$cond: [{$in: [{$type: '$$maskItem'}, ['object', 'array']]},
            {$in: ['%1$s', {$reduce: {input: {$range: [0, 24]}, initialValue: ['$$maskItem'],
              in: {$reduce: {input: '$$value', initialValue: [], in: {$concatArrays: ['$$value',
                {$filter: {
                  input: {$switch: {default: ['$$this'], branches: [
                    {case: {$isArray: '$$this'}, then: '$$this'},
                    {case: {$eq: [{$type: '$$this'}, 'object']},
                      then: {$map: {input: {$objectToArray: '$$this'}, in: '$$this.v'}}}]}},
                  cond: {$or: [{$eq: ['$$this', '%1$s']}, {$in: [{$type: '$$this'}, ['object', 'array']]}]}}}]}}}}}]},
            false]}
          """
              .formatted(Secrets.MASK));

  private UseCheck() {}

  static BsonValue failure(String use, String field) {
    // A constant would fail while the server optimizes the pipeline.
    return doc(
        "$toInt",
        doc(
            "$concat",
            List.of(MARK + use + " ", doc("$literal", field), "'", doc("$type", "$_id"))));
  }

  /** A copy in which each of these operands is checked for its use. */
  static BsonValue within(BsonValue value, Map<BsonValue, String> operands) {
    BsonValue copy = value;
    if (value instanceof BsonArray array) {
      copy = new BsonArray(array.stream().map(element -> within(element, operands)).toList());
    } else if (value instanceof BsonDocument document) {
      BsonDocument members = new BsonDocument();
      document.forEach((key, member) -> members.put(key, within(member, operands)));
      copy = members;
    }
    String use = operands.get(value);
    return use == null ? copy : checked(copy, use);
  }

  /** A stage that passes every document, since a sort's key cannot be an expression. */
  static BsonValue beforeSort(String key) {
    BsonValue type = doc("$type", checked(new BsonString("$" + key), SORTING));
    return doc("$match", doc("$expr", doc("$ne", List.of(type, ""))));
  }

  private static BsonValue checked(BsonValue operand, String use) {
    String name =
        operand instanceof BsonString path
            ? path.getValue().replaceFirst("^\\$(?!\\$)", "")
            : "a value";
    BsonValue result =
        doc("$cond", List.of(HOLDS_MASK, failure(use, name), MaskExpression.VARIABLE));
    return doc("$let", doc("vars", doc("maskItem", operand), "in", result));
  }
}
