package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.validation.document.MaskedUses.each;
import static mcpdb.validation.document.MaskedUses.members;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.mask.Masks;
import mcpdb.validation.document.MaskedPaths;
import mcpdb.validation.document.MaskedUses;
import mcpdb.validation.document.Projections;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * Decides what may run on a collection's stored documents, before the mask, and so can use its
 * indexes.
 */
record MaskedSource(Commands commands, String collection, MaskedPaths paths) {
  /** The stages up to and with the mask, and those that follow it. */
  record Split(List<BsonValue> masking, List<BsonValue> rest) {}

  /** In the profiler a password can be in any text, so nothing may look before the mask. */
  private boolean isProfile() {
    return collection.equals(Protection.PROFILE);
  }

  MaskExpression mask() {
    return new MaskExpression(paths, isProfile());
  }

  /** Keeps a join from confirming a guess at a document that has a masked field inside. */
  Optional<BsonDocument> joinable(String field) {
    return paths.at(field).isEmpty() ? Optional.empty() : Optional.of(mask().intact(field));
  }

  /** Whether a find can be sent as it is, since it neither looks at nor returns anything masked. */
  boolean leavesOutMasked(BsonDocument find) {
    BsonDocument projection = members(find.get("projection"));

    boolean plain =
        projection.values().stream()
            .allMatch(
                value ->
                    value.isNumber()
                        || value.isBoolean()
                        || members(value).keySet().equals(Set.of("$elemMatch")));
    return plain
        && Projections.includes(projection)
        && Stream.of(Set.of("_id"), projection.keySet(), members(find.get("sort")).keySet())
            .flatMap(Set::stream)
            .allMatch(key -> paths.at(key).isEmpty())
        && isBlind(members(find.get("filter")), new MaskedUses(paths));
  }

  Split split(List<BsonValue> stages, MaskedUses uses) {
    List<BsonValue> before = new ArrayList<>();
    List<BsonValue> after = new ArrayList<>();
    List<String> sortKeys = new ArrayList<>();
    int taken = 0;
    for (BsonValue stage : isProfile() ? List.<BsonValue>of() : stages) {
      String name = stage.asDocument().getFirstKey();
      BsonValue body = stage.asDocument().get(name, BsonNull.VALUE);
      if (name.equals("$match") && body instanceof BsonDocument filter) {
        if (isBlind(filter, uses)) {
          before.add(stage);
        } else {
          conjuncts(filter).forEach(part -> place(part, uses, before, after));
        }
      } else if (name.equals("$sort")) {
        uses.after(name, body);
        members(body)
            .forEach(
                (key, way) ->
                    sortKeys.addAll(
                        way.isDocument() || paths.at(key).isEmpty() ? List.of() : List.of(key)));
        before.add(stage);
      } else if (name.equals("$geoNear")
          && !(members(body).get("key") instanceof BsonString key
              && !paths.at(key.getValue()).isEmpty())
          && isBlind(members(members(body).get("query")), uses)) {
        checkIndexes(name, "2d");
        before.add(stage);
      } else if (name.matches("\\$(search.*|vectorSearch|geoNear)")) {
        throw Masks.unanalysable(name + " reads " + collection + " before it can be masked");
      } else if (after.isEmpty() && name.matches("\\$(limit|skip|sample)")) {
        before.add(stage);
      } else {
        break;
      }
      taken++;
    }
    after.addAll(stages.subList(taken, stages.size()));
    // Counting needs no field, and the mask would make the server fetch them all.
    if (after.isEmpty()
        || !after.get(0).asDocument().containsKey("$count")
        || !sortKeys.isEmpty()) {
      before.add(mask().stage(sortKeys));
    }
    return new Split(before, after);
  }

  private static Stream<BsonDocument> conjuncts(BsonDocument filter) {
    return filter.entrySet().stream()
        .flatMap(
            test ->
                test.getKey().equals("$and")
                        && test.getValue() instanceof BsonArray all
                        && !all.isEmpty()
                        && all.stream().allMatch(BsonValue::isDocument)
                    ? all.stream().flatMap(part -> conjuncts(part.asDocument()))
                    : Stream.of(new BsonDocument(test.getKey(), test.getValue())));
  }

  private void place(
      BsonDocument test, MaskedUses uses, List<BsonValue> before, List<BsonValue> after) {
    (isBlind(test, uses) ? before : after).add(doc("$match", test));
    // An equality that is tested both before and after the mask holds only where nothing is masked.
    BsonDocument expression = members(test.get("$expr"));
    for (BsonValue part : each(expression.get("$and", expression))) {
      List<BsonValue> sides = each(members(part).get("$eq"));
      if (sides.stream().allMatch(MaskedSource::isSimple)
          && sides.stream().filter(MaskedSource::isField).count() == 1) {
        // A copy, since the check at the server belongs only after the mask.
        before.add(
            doc(
                "$match",
                doc(
                    "$expr",
                    doc(
                        "$eq",
                        sides.stream()
                            .map(
                                side ->
                                    side instanceof BsonString text
                                        ? new BsonString(text.getValue())
                                        : side)
                            .toList()))));
        // Or else an error after the mask would confirm a guess.
        sides.stream()
            .filter(MaskedSource::isField)
            .flatMap(field -> joinable(field.asString().getValue().substring(1)).stream())
            .forEach(intact -> before.add(doc("$match", intact)));
      }
    }
  }

  private static boolean isSimple(BsonValue side) {
    return !side.isDocument()
        && !side.isArray()
        && !(side instanceof BsonString text
            && text.getValue().matches("(?s)\\$\\$(ROOT|CURRENT).*"));
  }

  private static boolean isField(BsonValue side) {
    return side instanceof BsonString text && text.getValue().matches("(?s)\\$[^$].*");
  }

  private boolean isBlind(BsonDocument filter, MaskedUses uses) {
    boolean blind = uses.filter(filter);
    if (Documents.hasKey(filter, "$text")) {
      checkIndexes("$text", "text");
    }
    return blind && !isProfile();
  }

  /** These operators name no field: they use whichever ones an index of that kind has. */
  private void checkIndexes(String operator, String kind) {
    for (JsonNode spec : commands.list(doc("listIndexes", collection))) {
      Index index = IndexSpecs.read(spec);
      for (Index.Key key : index.method().contains(kind) ? index.keys() : List.<Index.Key>of()) {
        String field = key.column();
        boolean place = spec.path("key").path(field).asText().startsWith("2d");
        if (field.contains("$**")
            || (place
                ? !paths.at(field).isEmpty()
                : spec.path("weights").has(field) && paths.at(field).isMasked())) {
          throw Masks.unanalysable(
              operator
                  + " would use the index "
                  + index.name()
                  + ", whose key "
                  + field
                  + " can hold masked values");
        }
      }
    }
  }
}
