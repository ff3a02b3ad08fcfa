package mcpdb.validation.document;

import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonNumber;
import org.bson.BsonValue;

/** Tells a projection that keeps fields from one that drops them. */
public final class Projections {
  private Projections() {}

  /** Whether a projection keeps only what it names. */
  public static boolean includes(BsonDocument projection) {
    return projection.values().stream()
            .anyMatch(
                value ->
                    value instanceof BsonDocument inner
                        ? !inner.containsKey("$meta") && includesInner(inner)
                        : !isExclusion(value))
        && projection.entrySet().stream()
            .noneMatch(field -> !field.getKey().equals("_id") && isExclusion(field.getValue()));
  }

  private static boolean includesInner(BsonDocument inner) {
    return inner.keySet().stream().anyMatch(key -> key.startsWith("$")) || includes(inner);
  }

  public static boolean isExclusion(BsonValue value) {
    return value.equals(BsonBoolean.FALSE)
        || (value instanceof BsonNumber number && number.doubleValue() == 0);
  }
}
