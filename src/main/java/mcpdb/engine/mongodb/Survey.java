package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/** Runs a short pipeline on each of many collections, a hundred to a round trip. */
final class Survey {
  private static final int PER_COMMAND = 100;

  private final Commands commands;
  private final Function<CollectionInfo, List<BsonDocument>> stages;
  private final Map<String, ToolException> failures = new LinkedHashMap<>();
  private boolean persistent = true;

  /** The results of {@code stages} must have no field named {@code from}. */
  Survey(Commands commands, Function<CollectionInfo, List<BsonDocument>> stages) {
    this.commands = commands;
    this.stages = stages;
  }

  /** Why each collection that could not be read was not. */
  Map<String, ToolException> failures() {
    return failures;
  }

  /** The stage that adds the results of another pipeline on the same collection. */
  static BsonDocument also(CollectionInfo collection, List<BsonDocument> stages) {
    return doc("$unionWith", doc("coll", collection.name(), "pipeline", stages));
  }

  /**
   * As {@link #run}, for stages that the server or the account may lack altogether: it ends at the
   * first failure, and returns whether there was none.
   */
  boolean attempt(List<CollectionInfo> group, BiConsumer<String, RawBsonDocument> each) {
    persistent = false;
    run(group, each);
    return failures.isEmpty();
  }

  /** Hands over each result with its collection's name. */
  void run(List<CollectionInfo> group, BiConsumer<String, RawBsonDocument> each) {
    if (group.size() > PER_COMMAND) {
      for (int at = 0; at < group.size(); at += PER_COMMAND) {
        run(group.subList(at, Math.min(group.size(), at + PER_COMMAND)), each);
      }
    } else if (failures.size() >= (persistent ? PER_COMMAND : 1)) {
      // A right that a hundred collections lack is not worth asking about for thousands.
      group.forEach(rest -> failures.put(rest.name(), failures.values().iterator().next()));
    } else if (!group.isEmpty()) {
      ask(group, each);
    }
  }

  private void ask(List<CollectionInfo> group, BiConsumer<String, RawBsonDocument> each) {
    List<BsonDocument> union = new ArrayList<>();
    for (CollectionInfo collection : group) {
      List<BsonDocument> own = new ArrayList<>(stages.apply(collection));
      own.add(doc("$set", doc("from", doc("$literal", collection.name()))));
      union.addAll(union.isEmpty() ? own : List.of(also(collection, own)));
    }
    AtomicBoolean delivered = new AtomicBoolean();
    try {
      commands.stream(
          Documents.aggregate(group.get(0).name(), union),
          Commands.OWN,
          result -> {
            delivered.set(true);
            each.accept(result.getString("from").getValue(), result);
            return true;
          });
    } catch (ToolException e) {
      commands.lease().checkActive();
      if (!Set.of(ErrorKind.QUERY_FAILED, ErrorKind.REFUSED, ErrorKind.NOT_FOUND)
          .contains(e.kind())) {
        throw e;
      }
      // One collection that is unreadable or has just been dropped fails its whole group.
      if (group.size() == 1 || delivered.get() || !persistent) {
        group.forEach(collection -> failures.put(collection.name(), e));
      } else {
        run(group.subList(0, group.size() / 2), each);
        run(group.subList(group.size() / 2, group.size()), each);
      }
    }
  }
}
