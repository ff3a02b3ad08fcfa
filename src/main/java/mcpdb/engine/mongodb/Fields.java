package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.doc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.DataKeys;
import mcpdb.domain.text.Texts;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonReader;
import org.bson.BsonType;
import org.bson.RawBsonDocument;

/** The dotted fields of a sample of documents, with their types and how often each is present. */
final class Fields {
  private static final int MOST_FIELDS = 1000;
  private static final int MOST_ELEMENTS = 50;
  private static final int MOST_BYTES = 8 << 20;

  /**
   * MongoDB draws at random only below a twentieth of a collection; above that it sorts all of it.
   */
  private static final int RANDOM_CURSOR_RATIO = 21;

  private static final class Field {
    final Map<String, Field> members = new LinkedHashMap<>();
    final Map<String, Integer> types = new HashMap<>();
    final Map<String, Integer> elementTypes = new HashMap<>();
    int present;
    int lastSeenIn;
  }

  private final Field root = new Field();
  private int fields;
  private int documents;
  private long bytes;

  /**
   * Stages that draw about {@code wanted} documents from across a collection, or from its start if
   * {@code rows} is negative.
   */
  static List<BsonDocument> sampling(int wanted, long rows) {
    if (rows > (long) wanted * RANDOM_CURSOR_RATIO) {
      return List.of(doc("$sample", doc("size", wanted)));
    }
    return rows > wanted
        ? List.of(
            doc("$match", doc("$sampleRate", (double) wanted / (double) rows)),
            doc("$limit", wanted))
        : List.of(doc("$limit", wanted));
  }

  /** Returns whether more are welcome. */
  boolean add(RawBsonDocument document) {
    documents++;
    bytes += document.getByteLength();
    try (BsonReader in = document.asBsonReader()) {
      members(in, root);
    }
    return bytes < MOST_BYTES;
  }

  private void members(BsonReader in, Field parent) {
    in.readStartDocument();
    while (in.readBsonType() != BsonType.END_OF_DOCUMENT) {
      String name = in.readName();
      Field field = parent.members.get(name);
      if (field == null) {
        String key = parent == root ? name : DataKeys.fold(name);
        field = parent.members.get(key);
        if (field == null && fields++ < MOST_FIELDS) {
          field = new Field();
          parent.members.put(key, field);
        }
      }
      if (field == null) {
        in.skipValue();
        continue;
      }
      field.present += field.lastSeenIn == documents ? 0 : 1;
      field.lastSeenIn = documents;
      value(in, field, field.types);
    }
    in.readEndDocument();
  }

  private void value(BsonReader in, Field field, Map<String, Integer> types) {
    BsonType type = in.getCurrentBsonType();
    types.merge(
        type == BsonType.BINARY
                && in.peekBinarySubType() == BsonBinarySubType.UUID_STANDARD.getValue()
            ? "uuid"
            : name(type),
        1,
        Integer::sum);
    if (type == BsonType.DOCUMENT) {
      members(in, field);
    } else if (type == BsonType.ARRAY) {
      in.readStartArray();
      for (int i = 0; in.readBsonType() != BsonType.END_OF_DOCUMENT; i++) {
        if (i < MOST_ELEMENTS) {
          value(in, field, field.elementTypes);
        } else {
          in.skipValue();
        }
      }
      in.readEndArray();
    } else {
      in.skipValue();
    }
  }

  /** As {@code $type} spells it. */
  static String name(BsonType type) {
    return switch (type) {
      case DOCUMENT -> "object";
      case OBJECT_ID -> "objectId";
      case DATE_TIME -> "date";
      case BOOLEAN -> "bool";
      case INT32 -> "int";
      case INT64 -> "long";
      case DECIMAL128 -> "decimal";
      case BINARY -> "binData";
      case REGULAR_EXPRESSION -> "regex";
      case MIN_KEY -> "minKey";
      case MAX_KEY -> "maxKey";
      default -> type.name().toLowerCase(Locale.ROOT);
    };
  }

  int documents() {
    return documents;
  }

  boolean isCut() {
    return fields > MOST_FIELDS;
  }

  /** The types seen at a path, those of array elements included. Empty if the path was not seen. */
  Set<String> types(String path) {
    Field field = root;
    for (String part : path.split("\\.", -1)) {
      Field member = field.members.getOrDefault(part, field.members.get(DataKeys.fold(part)));
      if (member != null) {
        field = member;
      } else if (!part.matches("\\d+") || !field.types.containsKey("array")) {
        return Set.of();
      }
    }
    Set<String> types = new TreeSet<>(field.types.keySet());
    types.addAll(field.elementTypes.keySet());
    return types;
  }

  /** Each field before its members. Presence is stated unless every document has the field. */
  List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    collect(root, "", columns);
    return columns;
  }

  private void collect(Field parent, String prefix, List<Column> columns) {
    parent.members.forEach(
        (name, field) -> {
          String type =
              commonestFirst(field.types)
                  .map(
                      each ->
                          each.equals("array") && !field.elementTypes.isEmpty()
                              ? commonestFirst(field.elementTypes)
                                  .collect(joining("|", "array<", ">"))
                              : each)
                  .collect(joining("|"));
          columns.add(
              Column.field(
                  prefix + name,
                  type,
                  field.present == documents ? "" : "in " + Texts.share(field.present, documents)));
          collect(field, prefix + name + ".", columns);
        });
  }

  private static Stream<String> commonestFirst(Map<String, Integer> counts) {
    return counts.keySet().stream()
        .sorted(
            Comparator.comparing((String type) -> -counts.getOrDefault(type, 0))
                .thenComparing(Comparator.naturalOrder()));
  }
}
