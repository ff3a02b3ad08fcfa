package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.validation.document.MaskedUses.each;
import static mcpdb.validation.document.MaskedUses.members;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.validation.document.Projections;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** A find as a pipeline, which alone can mask. A sort by {@code $natural} is left to a hint. */
final class FindStages {
  private FindStages() {}

  static List<BsonValue> of(BsonDocument find) {
    BsonDocument sort = members(find.get("sort"));
    List<BsonValue> stages = new ArrayList<>();
    stages.add(doc("$match", find.get("filter")));
    stages.add(doc("$sort", sort.isEmpty() || sort.containsKey("$natural") ? null : sort));
    for (String part : List.of("skip", "limit")) {
      stages.add(
          doc(
              "$" + part,
              Projections.isExclusion(find.get(part, BsonBoolean.FALSE)) ? null : find.get(part)));
    }
    BsonDocument projection = new BsonDocument();
    BsonDocument added = new BsonDocument();
    List<String> sliced = new ArrayList<>();
    members(find.get("projection"))
        .forEach(
            (field, value) -> {
              List<BsonValue> slice = each(members(value).get("$slice"));
              if (field.endsWith(".$")
                  || members(value).containsKey("$elemMatch")
                  || (!slice.isEmpty() && field.contains("."))) {
                throw ToolException.refused(
                    "this projection of "
                        + Texts.brief(field, 120)
                        + " cannot be combined with masks. Use aggregate, with $filter or $slice in a $project.");
              }
              if (!slice.isEmpty() && slice.stream().allMatch(BsonValue::isNumber)) {
                BsonValue part =
                    doc("$slice", Stream.concat(Stream.of("$" + field), slice.stream()).toList());
                stages.add(
                    doc(
                        "$set",
                        doc(
                            field,
                            doc(
                                "$cond",
                                List.of(doc("$isArray", "$" + field), part, "$" + field)))));
                sliced.add(field);
              } else {
                (members(value).containsKey("$meta") ? added : projection).put(field, value);
              }
            });
    if (Projections.includes(projection)) {
      sliced.forEach(field -> projection.put(field, BsonBoolean.TRUE));
    }
    stages.add(doc("$project", projection.isEmpty() ? null : projection));
    stages.add(doc("$set", added.isEmpty() ? null : added));
    stages.removeIf(doc()::equals);
    return stages;
  }
}
