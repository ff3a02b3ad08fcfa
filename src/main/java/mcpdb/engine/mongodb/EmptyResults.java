package mcpdb.engine.mongodb;

import static java.util.Objects.requireNonNull;
import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;

/**
 * Finds why a read matched nothing, since MongoDB takes a misspelt name or a value of the wrong
 * type without complaint.
 */
final class EmptyResults {
  private static final int SAMPLE = 50;
  private static final int MILLIS = 500;
  private static final int MOST_FIELDS = 8;
  private static final Set<String> NUMBERS = Set.of("int", "long", "double", "decimal");
  private static final List<Map.Entry<String, String>> WRAPPERS =
      List.of(
          Map.entry("objectId", "$oid"),
          Map.entry("date", "$date"),
          Map.entry("uuid", "$uuid"),
          Map.entry("decimal", "$numberDecimal"));

  private static final Pattern OTHER_TYPE_AS_TEXT =
      Pattern.compile("\\d{4}-\\d\\d.*|\\p{XDigit}{24}|-?[\\d.]+");

  private static final int SEARCHES_AHEAD = 2;

  /** For the first document that passes a filter. It is not {@code complete} if time ran out. */
  private record Search(List<RawBsonDocument> found, boolean complete) {}

  private final Commands commands;

  private final Query query;
  private final Fields fields = new Fields();

  EmptyResults(Commands commands, Query query) {
    this.commands = commands;

    this.query = query;
  }

  /** Throws if a collection does not exist. */
  List<String> reasons() {
    try {
      return investigate();
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.QUERY_FAILED || commands.lease().isStopped()) {
        throw e;
      }
      // A view can fail on documents that the read itself never reached, and its answer stands.
      return List.of();
    }
  }

  private List<String> investigate() {
    Map<String, List<Comparison>> compared =
        query.comparisons().stream()
            .filter(comparison -> !comparison.operands().isEmpty())
            .collect(
                Collectors.groupingBy(Comparison::field, LinkedHashMap::new, Collectors.toList()));
    Map<String, Deferred<Search>> searches = new LinkedHashMap<>();
    compared.keySet().stream()
        .limit(MOST_FIELDS)
        .forEach(
            field ->
                searches.put(
                    field, commands.defer(own -> first(own, doc(field, doc("$exists", true))))));
    Deferred<Boolean> sampled =
        commands.defer(
            own ->
                own.briefly(
                    doc("find", query.collection(), "limit", SAMPLE), budget(), fields::add));
    // The search for a field that the sample shows ends within those same documents.
    Deferred.makeAll(
        commands.lease(),
        Stream.<Deferred<?>>concat(
                Stream.of(sampled), searches.values().stream().limit(SEARCHES_AHEAD))
            .toList());
    if (sampled.get() && fields.documents() == 0) {
      new MongoCatalog(commands).require(query.collection());
      return List.of(query.collection() + " is empty");
    }
    List<String> reasons = new ArrayList<>();
    if (fields.documents() > 0) {
      searches.forEach(
          (field, search) ->
              reason(field, requireNonNull(compared.get(field)), search).ifPresent(reasons::add));
    }
    if (query.stages().stream().anyMatch(stage -> stage.asDocument().containsKey("$count"))) {
      reasons.add("$count gives no document when the count is 0");
    }
    return reasons;
  }

  /** An explanation must not turn an answer into a time-out. */
  private long budget() {
    return Math.max(1, Math.min(MILLIS, commands.lease().remainingMillis() / 2));
  }

  private Search first(Commands lane, BsonDocument filter) {
    List<RawBsonDocument> found = new ArrayList<>();
    return new Search(
        found,
        lane.briefly(
            doc("find", query.collection(), "filter", filter, "limit", 1), budget(), found::add));
  }

  private Optional<String> reason(
      String field, List<Comparison> comparisons, Deferred<Search> search) {
    if (fields.types(field).isEmpty()) {
      // The first documents lack a field that was added later.
      search.get().found().forEach(fields::add);
      if (search.get().found().isEmpty()) {
        String none =
            search.get().complete()
                ? "no document"
                : "none of the first " + fields.documents() + " documents";
        String hint =
            CloseNames.hintOrAll(field, fields.columns().stream().map(Column::name).toList());
        return Optional.of((none + " has the field " + field + ". " + hint).strip());
      }
    }
    Set<String> held = new TreeSet<>(fields.types(field));
    held.removeAll(Set.of("null", "array"));
    return comparisons.stream()
        .flatMap(
            comparison -> mismatch(comparison, held).or(() -> mixture(comparison, held)).stream())
        .findFirst();
  }

  /** A filter may fit the type of a few documents and miss that of the rest. */
  private Optional<String> mixture(Comparison comparison, Set<String> sampled) {
    BsonValue value = comparison.operands().get(0);
    if (value.isNull()
        || value.isArray()
        || comparison.operands().stream()
            .anyMatch(operand -> operand.getBsonType() != value.getBsonType())) {
      return Optional.empty();
    }
    String given = typeOf(value);
    Predicate<String> fits =
        type ->
            type.equals(given)
                || type.equals("null")
                || type.equals("array")
                || (NUMBERS.contains(given) && NUMBERS.contains(type));
    if (sampled.stream().allMatch(fits)
        && value instanceof BsonString text
        && OTHER_TYPE_AS_TEXT.matcher(text.getValue()).matches()) {
      // The first documents may be those from before the field changed its type.
      BsonDocument filter =
          doc(comparison.field(), doc("$type", List.of("date", "objectId", "number")));
      first(commands, filter).found().forEach(fields::add);
    }
    Set<String> others = new TreeSet<>(fields.types(comparison.field()));
    others.removeIf(fits);
    return others.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s also holds %s values, which the filter's %s never matches: for those, %s"
                .formatted(
                    comparison.field(),
                    String.join("|", others),
                    given,
                    cure(value, others, false)));
  }

  private static String typeOf(BsonValue value) {
    return value.isRegularExpression()
        ? "string"
        : value instanceof BsonBinary binary && ExtendedJson.isUuid(binary)
            ? "uuid"
            : Fields.name(value.getBsonType());
  }

  private static Optional<String> mismatch(Comparison comparison, Set<String> held) {
    BsonValue value = comparison.operands().get(0);
    String given = typeOf(value);
    // No double equals the decimal 19.99, though the two types can be ordered.
    boolean inexact =
        value.isDouble()
            && held.contains("decimal")
            && !held.contains("double")
            && List.of("$eq", "$in").contains(comparison.operator());
    boolean comparable =
        held.contains(given) || (NUMBERS.contains(given) && !Collections.disjoint(held, NUMBERS));
    if (held.isEmpty() || value.isNull() || value.isArray() || (comparable && !inexact)) {
      return Optional.empty();
    }
    String article = given.matches("[aeio].*") ? "an" : "a";
    return Optional.of(
        "%s holds %s values, but the filter gives %s %s: %s"
            .formatted(
                comparison.field(),
                String.join("|", held),
                article,
                given,
                cure(value, held, inexact)));
  }

  private static String cure(BsonValue value, Set<String> held, boolean inexact) {
    String bare =
        value instanceof BsonObjectId id ? id.getValue().toHexString() : ExtendedJson.write(value);
    String text =
        Json.write(
            Texts.shorten(value instanceof BsonString string ? string.getValue() : bare, 60));
    for (Map.Entry<String, String> wrapper : WRAPPERS) {
      if (held.contains(wrapper.getKey())) {
        String inside = value.isString() || inexact ? text : "\"…\"";
        return "write {\"" + wrapper.getValue() + "\":" + inside + "}";
      }
    }
    if (held.contains("string") && (value.isObjectId() || value.isInt32() || value.isInt64())) {
      return "write " + text;
    }
    boolean unquoted = held.contains("bool") || !Collections.disjoint(held, NUMBERS);
    return value.isString() && unquoted ? "leave out the quotes" : "see sample_table";
  }
}
