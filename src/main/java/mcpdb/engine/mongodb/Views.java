package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.document.CommandAllowlist;
import mcpdb.validation.document.OperatorGuard;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Holds the pipelines of the views that a read reaches to the rules for a user's own. */
final class Views {
  private static final long REMEMBER_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Forgotten all at once, so that no verdict rests on an older one. */
  private Set<String> harmless = ConcurrentHashMap.newKeySet();

  private long since = System.nanoTime();

  private synchronized Set<String> harmless() {
    if (System.nanoTime() - since > REMEMBER_NANOS) {
      harmless = ConcurrentHashMap.newKeySet();
      since = System.nanoTime();
    }
    return harmless;
  }

  /** Saves asking about a collection that has just been listed. */
  void note(CollectionInfo listed) {
    if (!listed.isView()) {
      harmless().add(listed.name());
    }
  }

  void check(Commands commands, BsonDocument command) {
    BsonDocument read = command.getDocument("explain", command);
    if (read.isString("find") || read.isString("aggregate")) {
      follow(commands, read, List.of(), harmless());
    }
  }

  private static void follow(
      Commands commands, BsonDocument read, List<String> chain, Set<String> harmless) {
    List<String> names =
        Stream.concat(Stream.of(read.get(read.getFirstKey())), joined(read))
            .flatMap(
                name ->
                    name instanceof BsonString text ? Stream.of(text.getValue()) : Stream.empty())
            .filter(name -> !harmless.contains(name) && !chain.contains(name))
            .toList();
    if (names.isEmpty()) {
      return;
    }
    List<RawBsonDocument> entries = new ArrayList<>();
    try {
      commands.stream(
          doc("listCollections", 1, "filter", doc("name", doc("$in", names))),
          Commands.OWN,
          entries::add);
    } catch (MongoFailures.Denied e) {
      // Only the account's privileges judge a view whose definition it cannot read.
      harmless.addAll(names);
    }
    for (BsonDocument entry : entries) {
      String name = entry.getString("name").getValue();
      if (entry.getString("type").getValue().equals("view")) {
        BsonDocument options = entry.getDocument("options");
        BsonDocument definition =
            doc(
                "aggregate",
                options.get("viewOn"),
                "pipeline",
                options.get("pipeline", new BsonArray()));
        List<String> longer = Stream.concat(chain.stream(), Stream.of(name)).toList();
        judge(definition, longer);
        follow(commands, definition, longer, harmless);
      }
      harmless.add(name);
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
