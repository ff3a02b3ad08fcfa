package mcpdb.schema.join;

import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;

/** The kinds of value that can refer to each other, whatever an engine calls them. */
enum KeyType {
  INTEGER("(?<!po)int(?!erval)|serial|numeric|decimal|number|^long|^double$"),
  TEXT("char|text|string"),
  UUID("uuid|uniqueidentifier"),
  OBJECT_ID("objectid"),
  BINARY("binary|bytea|blob|bindata"),
  /** A column of SQLite that has no type. */
  ANY("^(any)?$"),
  /** No key, such as a flag, a time or a float. */
  NONE(".");
  private static final Pattern NO_KEY =
      Pattern.compile(
          "^tinyint\\(1\\)|(decimal|numeric) ?\\(\\d+, ?[1-9]|^(enum|set)\\b|range$|^(medium|long)(text|blob)|(map|tuple|nested|function|array\\(array)\\(|^(array<)?object\\b");
  private static final Pattern OR_NULL = Pattern.compile("^null\\||\\|.*");
  private static final Pattern SMALL = Pattern.compile("(?i)tinyint|uint8");
  private static final int MOST_REMEMBERED = 2000;
  private static final Map<String, KeyType> KNOWN = new ConcurrentHashMap<>();

  @SuppressWarnings("ImmutableEnumChecker")
  private final Pattern names;

  KeyType(String names) {
    this.names = Pattern.compile(names);
  }

  static KeyType of(Column column) {
    if (KNOWN.size() > MOST_REMEMBERED) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(column.type(), KeyType::named);
  }

  /** Whether the column is a SQL array, which has the kind of its elements. */
  static boolean isArray(Column column) {
    return column.type().endsWith("[]") || column.type().startsWith("Array(");
  }

  /** Of a sampled field's types, the commonest counts. */
  private static KeyType named(String text) {
    String type =
        OR_NULL
            .matcher(
                text.toLowerCase(Locale.ROOT)
                    .replace("array<", "")
                    .replace(">", "")
                    .replace("[]", ""))
            .replaceAll("");
    return NO_KEY.matcher(type).find()
        ? NONE
        : Stream.of(values())
            .filter(each -> each.names.matcher(type).find())
            .findFirst()
            .orElse(NONE);
  }

  boolean canReferTo(KeyType key) {
    return this != NONE
        && key != NONE
        && (this == key || this == ANY || key == ANY || (this == TEXT && key == OBJECT_ID));
  }

  /** Whether equal values in two tables can be no accident. */
  boolean isUniversal() {
    return this == UUID || this == OBJECT_ID;
  }

  /** Whether the column is too small for the key, as a flag or a count is. */
  static boolean isTooSmall(Column column, Column key) {
    return SMALL.matcher(column.type()).find() && !SMALL.matcher(key.type()).find();
  }
}
