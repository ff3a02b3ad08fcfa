package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.driver.HarmlessNames;
import mcpdb.validation.document.CommandAllowlist;
import mcpdb.validation.document.OperatorGuard;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Holds the pipelines of the views that a read reaches to the rules for a user's own. */
final class Views {
  /**
   * Entries of listCollections. A view's is judged again at each use, so that no verdict rests on
   * an older one.
   */
  private final HarmlessNames<BsonDocument> harmless = new HarmlessNames<>();

  /** Saves asking about a collection that has just been listed. */
  void note(CollectionInfo listed) {
    if (listed.isView()) {
      harmless.forget(listed.name());
    } else {
      harmless.put(listed.name(), doc());
    }
  }

  /** Whether this is a collection that should be listed again. */
  boolean isAging(String name) {
    return harmless.isAging(name) && harmless.get(name).filter(Views::isView).isEmpty();
  }

  /**
   * Returns the entries of what the command reaches. Under the operator's rules none is from an
   * earlier call.
   */
  Map<String, BsonDocument> check(Commands commands, BsonDocument command) {
    BsonDocument read = command.getDocument("explain", command);
    Map<String, BsonDocument> passed = new HashMap<>();
    if (read.isString("find") || read.isString("aggregate")) {
      follow(commands, names(read), List.of(), passed);
    }
    return passed;
  }

  private static Stream<String> names(BsonDocument read) {
    return Stream.concat(Stream.of(read.get(read.getFirstKey())), joined(read))
        .flatMap(
            name -> name instanceof BsonString text ? Stream.of(text.getValue()) : Stream.empty());
  }

  /** What a view's own definition names; nothing, for the entry of a collection. */
  static Stream<String> reached(BsonDocument entry) {
    return definition(entry).stream().flatMap(Views::names);
  }

  private static Optional<BsonDocument> definition(BsonDocument entry) {
    BsonDocument options = entry.getDocument("options", doc());
    return isView(entry) && options.containsKey("viewOn")
        ? Optional.of(
            doc(
                "aggregate",
                options.get("viewOn"),
                "pipeline",
                options.get("pipeline", new BsonArray())))
        : Optional.empty();
  }

  private static boolean isView(BsonDocument entry) {
    return new BsonString("view").equals(entry.get("type"));
  }

  private void follow(
      Commands commands,
      Stream<String> reached,
      List<String> chain,
      Map<String, BsonDocument> passed) {
    Protection protection = Protection.of(commands);
    List<String> names =
        reached
            .distinct()
            .filter(
                name ->
                    !passed.containsKey(name) && !chain.contains(name) && !protection.hides(name))
            .toList();
    entries(commands, names)
        .forEach(
            (name, entry) -> {
              List<String> longer = Stream.concat(chain.stream(), Stream.of(name)).toList();
              definition(entry).ifPresent(definition -> judge(definition, longer));
              follow(commands, reached(entry), longer, passed);
              passed.put(name, entry);
            });
  }

  /** Of those names that exist. */
  private Map<String, BsonDocument> entries(Commands commands, List<String> names) {
    boolean ruled = commands.lease().masks().hasRules();
    Map<String, BsonDocument> entries = new LinkedHashMap<>();
    if (!ruled) {
      names.forEach(name -> harmless.get(name).ifPresent(entry -> entries.put(name, entry)));
    }
    List<String> unknown = names.stream().filter(name -> !entries.containsKey(name)).toList();
    if (unknown.isEmpty()) {
      return entries;
    }
    try {
      commands.stream(
          doc("listCollections", 1, "filter", doc("name", doc("$in", unknown))),
          Commands.OWN,
          entry -> {
            entries.put(entry.getString("name").getValue(), entry);
            return true;
          });
    } catch (MongoFailures.Denied e) {
      if (ruled) {
        refuseViews(commands, unknown);
      }
      // Without rules, only the account's privileges judge a view whose definition it cannot read.
      unknown.forEach(name -> entries.put(name, doc()));
    }
    unknown.forEach(
        name ->
            Optional.ofNullable(entries.get(name)).ifPresent(entry -> harmless.put(name, entry)));
    return entries;
  }

  private static void refuseViews(Commands commands, List<String> names) {
    for (CollectionInfo collection : new MongoCatalog(commands).collections(names)) {
      if (collection.isView()) {
        throw Masks.unanalysable(
            "this account may not read the definition of the view " + collection.name());
      }
    }
  }

  private static void judge(BsonDocument definition, List<String> chain) {
    try {
      CommandAllowlist.check(OperatorGuard.check(definition));
    } catch (ToolException e) {
      // The advice that follows the reason is for the author of a pipeline.
      String reason = e.getMessage().split("\\. ", 2)[0];
      throw ToolException.refused(
          "view "
              + String.join(" → view ", chain)
              + " → "
              + reason
              + ". Read the collections behind it; describe_table shows its pipeline.");
    }
  }

  /** What the joining stages name, at any depth. */
  private static Stream<@Nullable BsonValue> joined(BsonValue value) {
    if (!(value instanceof BsonDocument document)) {
      return value.isArray() ? value.asArray().stream().flatMap(Views::joined) : Stream.empty();
    }
    return Stream.concat(
        Stream.of("$lookup", "$graphLookup", "$unionWith")
            .map(document::get)
            .map(
                stage ->
                    stage instanceof BsonDocument body
                        ? body.get("from", body.get("coll"))
                        : stage),
        document.values().stream().flatMap(Views::joined));
  }
}
