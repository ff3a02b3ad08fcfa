package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Runs a short pipeline on each of many collections, a hundred to a round trip. */
final class Survey {
  private static final int PER_COMMAND = 100;

  private Survey() {}

  /**
   * Hands each resulting document to {@code each}.
   *
   * @param value the expression that gives a result from a document of {@code stages}; where it
   *     gives none, {@code each} gets null
   * @return why each collection that could not be read was not
   */
  static Map<String, ToolException> run(
      Commands commands,
      Lease lease,
      List<CollectionInfo> collections,
      Function<CollectionInfo, List<BsonDocument>> stages,
      Object value,
      BiConsumer<String, @Nullable RawBsonDocument> each) {
    Map<String, ToolException> failures = new LinkedHashMap<>();
    Deque<List<CollectionInfo>> groups = new ArrayDeque<>();
    for (int at = 0; at < collections.size(); at += PER_COMMAND) {
      groups.add(collections.subList(at, Math.min(collections.size(), at + PER_COMMAND)));
    }
    while (!groups.isEmpty()) {
      List<CollectionInfo> group = groups.pop();
      List<BsonDocument> union = new ArrayList<>();
      for (CollectionInfo collection : group) {
        List<BsonDocument> own = new ArrayList<>(stages.apply(collection));
        own.add(
            doc("$replaceWith", doc("from", doc("$literal", collection.name()), "value", value)));
        union.addAll(
            union.isEmpty()
                ? own
                : List.of(doc("$unionWith", doc("coll", collection.name(), "pipeline", own))));
      }
      AtomicBoolean delivered = new AtomicBoolean();
      try {
        commands.briefly(
            lease,
            Documents.aggregate(group.get(0).name(), union),
            Long.MAX_VALUE,
            result -> {
              delivered.set(true);
              each.accept(
                  result.getString("from").getValue(), (RawBsonDocument) result.get("value"));
              return true;
            });
      } catch (ToolException e) {
        lease.checkActive();
        if (e.kind() != ErrorKind.QUERY_FAILED) {
          throw e;
        }
        // One collection that is unreadable or has just been dropped fails its whole group.
        if (group.size() == 1 || delivered.get()) {
          group.forEach(collection -> failures.put(collection.name(), e));
        } else {
          groups.push(group.subList(group.size() / 2, group.size()));
          groups.push(group.subList(0, group.size() / 2));
        }
        // A right that a hundred collections lack is not worth asking about for thousands.
        if (failures.size() >= PER_COMMAND) {
          groups.forEach(rest -> rest.forEach(collection -> failures.put(collection.name(), e)));
          break;
        }
      }
    }
    return failures;
  }
}
