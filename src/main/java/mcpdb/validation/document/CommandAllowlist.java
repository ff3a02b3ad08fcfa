package mcpdb.validation.document;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Layer two, since MongoDB has no read-only session: only commands and stages known to read may be
 * sent.
 */
public final class CommandAllowlist {
  private static final Set<String> COMMANDS =
      Set.of(
          "find",
          "count",
          "listCollections",
          "listIndexes",
          "listDatabases",
          "buildInfo",
          "isMaster",
          "connectionStatus",
          "serverStatus",
          "dbStats",
          "replSetGetStatus",
          "getLog",
          "getParameter");
  private static final Set<String> STAGES =
      new TreeSet<>(
          List.of(
              "$addFields",
              "$bucket",
              "$bucketAuto",
              "$collStats",
              "$count",
              "$currentOp",
              "$densify",
              "$documents",
              "$facet",
              "$fill",
              "$geoNear",
              "$graphLookup",
              "$group",
              "$indexStats",
              "$limit",
              "$listCatalog",
              "$listSearchIndexes",
              "$listSessions",
              "$lookup",
              "$match",
              "$planCacheStats",
              "$project",
              "$rankFusion",
              "$redact",
              "$replaceRoot",
              "$replaceWith",
              "$sample",
              "$score",
              "$scoreFusion",
              "$search",
              "$searchMeta",
              "$set",
              "$setWindowFields",
              "$skip",
              "$sort",
              "$sortByCount",
              "$unionWith",
              "$unset",
              "$unwind",
              "$vectorSearch"));

  private CommandAllowlist() {}

  public static void check(BsonDocument command) {
    String name = command.getFirstKey();
    switch (name) {
      case "aggregate" -> pipeline(command.get("pipeline"));
      case "explain" -> check(command.getDocument(name));
      default -> {
        // Only this form of profile asks without setting.
        if (!COMMANDS.contains(name)
            && !command.equals(new BsonDocument("profile", new BsonInt32(-1)))) {
          throw ToolException.refused("the command " + name + " is not known to be a read.");
        }
      }
    }
  }

  private static void pipeline(@Nullable BsonValue pipeline) {
    if (!(pipeline instanceof BsonArray stages)) {
      throw ToolException.invalid("a pipeline is an array of stages.");
    }
    for (BsonValue each : stages) {
      if (!(each instanceof BsonDocument stage) || stage.size() != 1) {
        throw ToolException.invalid(
            "each stage is an object with one key, as [{\"$match\":{…}},{\"$limit\":5}].");
      }
      String name = stage.getFirstKey();
      if (!STAGES.contains(name)) {
        throw ToolException.refused(
            Texts.brief(name, 80)
                + " is not a stage known to be a read. "
                + (name.startsWith("$")
                    ? CloseNames.hintOrAll(name, STAGES)
                    : "A filter goes inside {\"$match\":…}."));
      }
      if (stage.get(name) instanceof BsonDocument body) {
        nested(name, body).forEach(CommandAllowlist::pipeline);
      }
    }
  }

  private static Collection<BsonValue> nested(String stage, BsonDocument body) {
    return switch (stage) {
      case "$facet" -> body.values();
      case "$lookup", "$unionWith" -> List.of(body.get("pipeline", new BsonArray()));
      case "$rankFusion", "$scoreFusion" ->
          body.get("input") instanceof BsonDocument input
                  && input.get("pipelines") instanceof BsonDocument named
              ? named.values()
              : List.of(BsonNull.VALUE);
      default -> List.of();
    };
  }
}
