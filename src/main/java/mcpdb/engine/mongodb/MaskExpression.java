package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.target.Secrets;
import mcpdb.validation.document.MaskedPaths;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * The expression with which the server itself masks a document. It matches each field's path, so it
 * needs no knowledge of the fields, and keeps their order.
 *
 * @param scrubsTexts whether a text that holds a password is masked too, wherever it is
 */
record MaskExpression(MaskedPaths paths, boolean scrubsTexts) {
  /** In every such expression, so that a plan can leave it out. */
  static final String VARIABLE = "$$maskItem";

  /**
   * Expressions cannot recurse, so the walk is written out, within the depth that a command may
   * have. An object or array below that is masked whole if it could hold a masked field.
   */
  private static final int MOST_LEVELS = 12;

  /** Finds a text that holds a password. */
  static final String PASSWORD = "://[^\\s/:]*:\\S*@|(password|passwd|pwd|secret)\\W{0,2}[=:]";

  private static final BsonValue ITEMS =
      parse(
          """
          {$cond: [{$isArray: '$$maskItem.v'},
            {$map: {input: '$$maskItem.v', in: {p: '$$maskItem.p', v: '$$this'}}},
            {$map: {input: {$objectToArray: '$$maskItem.v'},
              in: {k: '$$this.k', p: {$concat: ['$$maskItem.p', '.', '$$this.k']}, v: '$$this.v'}}}]}
          """);
  private static final BsonValue REBUILT =
      parse(
          "{$cond: [{$isArray: '$$maskItem.v'}, {$map: {input: '$$done', in: '$$this.v'}}, {$arrayToObject: '$$done'}]}");
  private static final BsonValue IS_CONTAINER =
      parse("{$in: [{$type: '$$maskItem.v'}, ['object', 'array']]}");
  private static final BsonValue MASK =
      parse("{$cond: [{$eq: [{$type: '$$maskItem.v'}, 'null']}, null, '" + Secrets.MASK + "']}");

  /**
   * Replaces the document. It fails on one that was sorted, as stored, by a key with a masked field
   * inside, which a rule such as {@code *.ssn} leaves open until the document is seen.
   */
  BsonDocument stage(List<String> sortKeys) {
    BsonValue result = new BsonString("$$masked");
    for (String key : sortKeys) {
      result = doc("$cond", List.of(same(key), result, UseCheck.failure(UseCheck.SORTING, key)));
    }
    return doc("$replaceWith", withMasked(result));
  }

  /** A filter for the stored documents in which nothing is masked inside the field. */
  BsonDocument intact(String field) {
    return doc("$expr", withMasked(same(field)));
  }

  private static BsonValue same(String field) {
    // An expression has no positions in arrays, so the whole array is compared.
    String path = field.replaceFirst("\\.\\d+(\\..*)?$", "");
    return doc("$eq", List.of("$" + path, "$$masked." + path));
  }

  private BsonValue withMasked(BsonValue result) {
    return doc("$let", doc("vars", doc("masked", of("$$ROOT")), "in", result));
  }

  /** The masked form of the document that {@code reference} names. */
  BsonValue of(String reference) {
    int levels =
        paths.globs().stream()
            .mapToInt(
                glob ->
                    glob.contains("*")
                        ? MOST_LEVELS
                        : 3 * glob.replaceAll("[^.?]", "").length() - 2)
            .max()
            .orElse(1);
    BsonValue masked = matches(VARIABLE + ".p", anyOf(paths.globs().stream()));
    BsonValue holds =
        doc(
            "$and",
            List.of(
                IS_CONTAINER,
                matches(
                    VARIABLE + ".p",
                    anyOf(paths.globs().stream().flatMap(MaskExpression::holders)))));
    if (scrubsTexts) {
      BsonValue text =
          parse("{$cond: [{$eq: [{$type: '$$maskItem.v'}, 'string']}, '$$maskItem.v', '']}");
      masked = doc("$or", List.of(masked, matches(text, PASSWORD)));
    }
    BsonValue walk = MASK;
    for (int level = 0; level < Math.min(levels, MOST_LEVELS); level++) {
      BsonValue value =
          doc(
              "$switch",
              doc(
                  "branches",
                  List.of(
                      doc("case", masked, "then", MASK),
                      doc("case", doc("$not", List.of(holds)), "then", VARIABLE + ".v")),
                  "default",
                  walk));
      BsonValue done =
          doc(
              "$map",
              doc("input", ITEMS, "as", "maskItem", "in", doc("k", VARIABLE + ".k", "v", value)));
      walk = doc("$let", doc("vars", doc("done", done), "in", REBUILT));
    }
    return doc("$let", doc("vars", doc("maskItem", doc("p", "", "v", reference)), "in", walk));
  }

  /** The globs of the paths below which this one can match. */
  private static Stream<String> holders(String glob) {
    int star = glob.indexOf('*');
    return IntStream.range(1, star < 0 ? glob.length() : star + 1)
        .filter(at -> ".?*".indexOf(glob.charAt(at)) >= 0)
        .mapToObj(at -> glob.substring(0, at == star ? at + 1 : at));
  }

  private static String anyOf(Stream<String> globs) {
    return globs
        .distinct()
        .sorted()
        .map(
            glob ->
                glob.replaceAll("[\\p{Punct}&&[^*?]]", "\\\\$0")
                    .replace("?", ".")
                    .replace("*", ".*"))
        .collect(Collectors.joining("|", "^(?:", ")\\z"));
  }

  private static BsonValue matches(Object text, String regex) {
    return doc("$regexMatch", doc("input", text, "regex", regex, "options", "is"));
  }

  private static BsonValue parse(String json) {
    return BsonDocument.parse(json);
  }

  /** Adds the paths at which a result shows the mask. */
  static void find(BsonValue value, String path, Set<String> found) {
    if (value instanceof BsonDocument document) {
      document.forEach(
          (key, member) -> find(member, path.isEmpty() ? key : path + "." + key, found));
    } else if (value instanceof BsonArray array) {
      array.forEach(element -> find(element, path, found));
    } else if (value instanceof BsonString text
        && text.getValue().equals(Secrets.MASK)
        && found.size() < 1000) {
      found.add(path);
    }
  }
}
