package mcpdb.validation.document;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Follows masked fields through filters, expressions and stages, and refuses any use but passing
 * them on. Secrecy rests only on {@link #filter}: all else runs on masked documents, where a use
 * would give a wrong answer.
 *
 * @param root what is masked in the current document
 * @param undecided gains each operand, by identity, that may have a masked field inside, with its
 *     use. Under a rule such as {@code *.ssn}, only the server can tell.
 */
public record MaskedUses(
    MaskedPaths root,
    Map<String, MaskedPaths> variables,
    IdentityHashMap<BsonValue, String> undecided) {
  private static final String COMPUTING = "Computing on";
  static final String FILTERING = "Filtering on";

  /** Accumulators, which pass on even a masked value. */
  private static final Set<String> COLLECTING = Set.of("$first", "$last", "$push");

  /** These move documents without looking into them. */
  private static final Set<String> MOVING =
      Set.of(
          "$arrayElemAt",
          "$concatArrays",
          "$cond",
          "$filter",
          "$first",
          "$firstN",
          "$ifNull",
          "$last",
          "$lastN",
          "$mergeObjects",
          "$push",
          "$reverseArray",
          "$slice");

  private static final Set<String> MEASURING = Set.of("$size", "$type", "$isArray");

  public MaskedUses(MaskedPaths root) {
    this(root, Map.of(), new IdentityHashMap<>());
  }

  public MaskedUses on(MaskedPaths document) {
    return new MaskedUses(document, variables, undecided);
  }

  /** With the variables of a {@code let} or {@code vars}. */
  public MaskedUses with(@Nullable BsonValue definitions) {
    Map<String, MaskedPaths> all = new HashMap<>(variables);
    members(definitions).forEach((name, value) -> all.put(name, value(value)));
    return new MaskedUses(root, all, undecided);
  }

  /** None, if it is no document: the server will say what is wrong with it. */
  public static BsonDocument members(@Nullable BsonValue value) {
    return value instanceof BsonDocument document ? document : new BsonDocument();
  }

  /** The elements of an array, or else the value itself. */
  public static List<BsonValue> each(@Nullable BsonValue value) {
    return value == null ? List.of() : value instanceof BsonArray array ? array : List.of(value);
  }

  /** Refuses to compare the field as a whole. */
  public void compare(String use, @Nullable BsonValue field) {
    if (field instanceof BsonString path && root.at(path.getValue()).isNamed()) {
      throw refusal(use, path.getValue(), root.at(path.getValue()));
    }
  }

  static ToolException refusal(String use, String name, MaskedPaths paths) {
    return Masks.refusal(use, (paths.isMasked() ? "" : "a field of ") + Texts.brief(name, 120));
  }

  /**
   * Returns whether the filter learns nothing masked even from the documents as they are stored.
   */
  public boolean filter(BsonValue filter) {
    return new MaskedFilter(this).filter(filter, "", root);
  }

  void computed(@Nullable BsonValue expression, String use) {
    if (expression != null && value(expression).isNamed()) {
      throw refusal(use, culprit(expression), value(expression));
    }
    defer(expression, use);
  }

  private void defer(@Nullable BsonValue expression, String use) {
    if (expression == null || value(expression).isEmpty()) {
      return;
    }
    if (expression instanceof BsonArray array) {
      array.forEach(element -> defer(element, use));
    } else if (expression instanceof BsonDocument object && !object.getFirstKey().startsWith("$")) {
      object.values().forEach(member -> defer(member, use));
    } else {
      undecided.put(expression, use);
    }
  }

  private String culprit(BsonValue expression) {
    if (expression instanceof BsonString reference) {
      return reference.getValue().replaceFirst("^\\$(?!\\$)", "");
    }
    return (expression instanceof BsonArray array ? array : members(expression).values())
        .stream()
            .filter(part -> value(part).isNamed())
            .findFirst()
            .map(this::culprit)
            .orElseGet(
                () -> expression instanceof BsonDocument document ? document.toJson() : "a value");
  }

  /** What is masked in the value of an expression. */
  private MaskedPaths value(@Nullable BsonValue expression) {
    if (expression instanceof BsonString text && text.getValue().startsWith("$")) {
      String reference = text.getValue();
      String[] parts =
          (reference.startsWith("$$") ? reference.substring(2) : "ROOT." + reference.substring(1))
              .split("\\.", 2);
      MaskedPaths start =
          parts[0].matches("ROOT|CURRENT")
              ? root
              : variables.getOrDefault(parts[0], MaskedPaths.NONE);
      return parts.length == 1 ? start : start.at(parts[1]);
    }
    Stream<MaskedPaths> parts =
        expression instanceof BsonArray array
            ? array.stream().map(this::value)
            : members(expression).entrySet().stream()
                .map(
                    member ->
                        member.getKey().startsWith("$")
                            ? operator(member.getKey(), member.getValue())
                            : value(member.getValue()).under(member.getKey()));
    return parts.reduce(MaskedPaths.NONE, MaskedPaths::and);
  }

  private MaskedPaths operator(String name, BsonValue argument) {
    BsonDocument named = members(argument);
    if (name.equals("$literal")) {
      return MaskedPaths.NONE;
    }
    if (name.equals("$let")) {
      return with(named.get("vars")).value(named.get("in"));
    }
    if (name.equals("$getField")) {
      BsonValue field = named.get("field", argument);
      BsonValue input = named.get("input", new BsonString("$$CURRENT"));
      if (field instanceof BsonString text && !text.getValue().startsWith("$")) {
        return value(input).at(text.getValue());
      }
      computed(new BsonArray(List.of(field, input)), COMPUTING);
      return MaskedPaths.NONE;
    }
    if (name.matches("\\$(map|filter|reduce)") && !value(named.get("input")).isMasked()) {
      String element = named.get("as") instanceof BsonString as ? as.getValue() : "this";
      MaskedUses inside = with(new BsonDocument(element, named.get("input", BsonNull.VALUE)));
      inside.computed(named.get("cond"), FILTERING);
      return name.equals("$filter") ? value(named.get("input")) : inside.value(named.get("in"));
    }
    sort(named.get("sortBy"));
    boolean hasNames =
        !named.isEmpty()
            && !named.getFirstKey().startsWith("$")
            && !name.matches("\\$(first|last|push|mergeObjects)");
    BsonValue operands = hasNames ? new BsonArray(List.copyOf(named.values())) : argument;
    MaskedPaths given = value(operands);
    if (given.isMasked() || !(MOVING.contains(name) || MEASURING.contains(name))) {
      computed(operands, COMPUTING);
    }
    return MOVING.contains(name) ? given : MaskedPaths.NONE;
  }

  private void sort(@Nullable BsonValue keys) {
    members(keys)
        .forEach(
            (key, way) ->
                compare(
                    "Sorting on",
                    way.isDocument() || key.equals("$natural") ? null : new BsonString(key)));
  }

  /** What is masked after a stage that reads no other collection and has no pipeline of its own. */
  public MaskedPaths after(String stage, BsonValue body) {
    BsonDocument named = members(body);
    switch (stage) {
      case "$match" -> filter(body);
      case "$sort" -> sort(body);
      case "$set", "$addFields" -> {
        return assign(root, "", named);
      }
      case "$project" -> {
        return Projections.includes(named)
            ? assign(root.at("_id").under("_id"), "", named)
            : assign(root, "", named);
      }
      case "$replaceWith", "$replaceRoot" -> {
        return value(stage.equals("$replaceRoot") ? named.get("newRoot") : body);
      }
      case "$group", "$bucket", "$bucketAuto", "$setWindowFields" -> {
        List.of("_id", "groupBy", "partitionBy")
            .forEach(key -> computed(named.get(key), "Grouping on"));
        sort(stage.equals("$group") ? null : named.get("sortBy"));
        MaskedPaths made =
            stage.equals("$setWindowFields") ? root : value(named.get("_id")).under("_id");
        for (Map.Entry<String, BsonValue> output :
            members(stage.equals("$group") ? body : named.get("output")).entrySet()) {
          for (Map.Entry<String, BsonValue> call : members(output.getValue()).entrySet()) {
            made =
                made.and(
                    (COLLECTING.contains(call.getKey())
                            ? value(call.getValue())
                            : operator(call.getKey(), call.getValue()))
                        .under(output.getKey()));
          }
        }
        return made;
      }
      case "$count", "$sortByCount" -> {
        computed(body, "Grouping on");
        return MaskedPaths.NONE;
      }
      case "$unwind" -> {
        BsonValue path = named.get("path", body);
        computed(value(path).isMasked() ? path : null, COMPUTING);
      }
      case "$fill", "$densify" -> {
        sort(named.get("sortBy"));
        sort(named.get("output"));
        compare(COMPUTING, named.get("field"));
        each(named.get("partitionByFields")).forEach(field -> compare("Grouping on", field));
        computed(body, COMPUTING);
      }
      case "$redact" -> {
        if (!root.isEmpty() && new BsonDocument(stage, body).toJson().contains("$$DESCEND")) {
          throw ToolException.refused(
              "$redact with $$DESCEND tests every level of a document in which a field is masked. Use $filter, or first $project the fields that you need.");
        }
        computed(body, COMPUTING);
      }
      default -> computed(body, COMPUTING);
    }
    return root;
  }

  private MaskedPaths assign(MaskedPaths start, String prefix, BsonDocument fields) {
    MaskedPaths made = start;
    for (Map.Entry<String, BsonValue> field : fields.entrySet()) {
      String path = prefix + field.getKey();
      BsonValue given = field.getValue();
      if (given instanceof BsonDocument inner
          && !inner.isEmpty()
          && !inner.getFirstKey().startsWith("$")) {
        made = assign(made, path + ".", inner);
      } else {
        boolean kept = (given.isNumber() || given.isBoolean()) && !Projections.isExclusion(given);
        made = made.without(path).and((kept ? root.at(path) : value(given)).under(path));
      }
    }
    return made;
  }
}
