package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.document.MaskedUses;
import mcpdb.validation.document.ShellJson;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * A command as the profiler, the log and {@code diagnose} print it, turned into the read that finds
 * the same documents. Only its filter, order and the like are taken over, so nothing of a write can
 * be sent.
 *
 * @param replaces the name of the write that it stands for, or empty
 * @param blanked whether masks have put {@code "?"} for its values
 */
record PrintedCommand(Query query, String replaces, boolean blanked) {
  /** One update or delete of a batch is recorded by its parts. */
  private static final Pattern PART =
      Pattern.compile("(?s)\\s*(update|remove|delete) [^. ]+\\.(\\S+) (\\{.*)");

  /** Each command, and the members of which it has at least one. */
  private static final Map<String, Set<String>> COMMANDS =
      Map.of(
          "find",
          Set.of("filter", "sort", "projection", "limit"),
          "aggregate",
          Set.of("pipeline"),
          "count",
          Set.of("query"),
          "distinct",
          Set.of("key"),
          "findAndModify",
          Set.of("query"),
          "findandmodify",
          Set.of("query"),
          "update",
          Set.of("updates"),
          "delete",
          Set.of("deletes"));

  private static final BsonString BLANK = new BsonString("?");

  /** Also takes what {@link Query#any} does, for which {@code collection} must not be empty. */
  static PrintedCommand read(String collection, String text) {
    Matcher part = PART.matcher(text);
    if (part.matches()) {
      return write(part.group(2), ShellJson.document("query", part.group(3)), part.group(1));
    }
    if (!(ShellJson.parse("query", text) instanceof BsonDocument command)
        || !isCommand(command, collection)) {
      if (collection.isEmpty()) {
        throw ToolException.invalid(
            text.contains("\"$truncated\"")
                ? "the server recorded only the start of this command. Pass its filter as query, with table."
                : "on MongoDB, explain_query needs table, or a whole command such as {\"find\":\"orders\",\"filter\":{…}}.");
      }
      return new PrintedCommand(Query.any(collection, text), "", false);
    }
    String name = command.getFirstKey();
    String target = command.getString(name).getValue();
    return switch (name) {
      case "aggregate" -> aggregate(target, command);
      case "update", "delete" ->
          write(
              target,
              command.get(name + "s") instanceof BsonArray writes
                      && !writes.isEmpty()
                      && writes.get(0) instanceof BsonDocument first
                  ? first
                  : doc(),
              name);
      default -> find(target, command, name.equalsIgnoreCase("findAndModify") ? name : "");
    };
  }

  /** A filter, too, may start with a field that is named like a command. */
  private static boolean isCommand(BsonDocument document, String collection) {
    return !document.isEmpty()
        && COMMANDS.containsKey(document.getFirstKey())
        && document.get(document.getFirstKey()) instanceof BsonString target
        && (collection.isEmpty()
            || collection.equals(target.getValue())
            || COMMANDS.getOrDefault(document.getFirstKey(), Set.of()).stream()
                .anyMatch(member -> document.isDocument(member) || document.isArray(member)));
  }

  private static PrintedCommand aggregate(String collection, BsonDocument parts) {
    BsonDocument command =
        Query.pipeline(collection, filled("", parts.get("pipeline", new BsonArray()))).command();
    if (parts.get("collation") instanceof BsonDocument collation && !isBlanked(collation)) {
      command.put("collation", collation);
    }
    return new PrintedCommand(new Query(command), "", isBlanked(parts));
  }

  /** Even a write to every document has a filter, so one without it is an incomplete record. */
  private static PrintedCommand write(String collection, BsonDocument parts, String name) {
    if (!parts.containsKey("q")) {
      throw ToolException.invalid(
          "the filter of this "
              + name
              + " was not recorded, so it cannot be planned. MongoDB records a filter only for a write that is slow by itself, or with the profiler at level 2. Pass the filter as query, with table.");
    }
    return find(collection, parts, name);
  }

  private static PrintedCommand find(String collection, BsonDocument parts, String replaces) {
    BsonDocument find = doc("find", collection);
    parts.forEach(
        (name, value) -> {
          if (Set.of("filter", "query", "q").contains(name)) {
            find.put("filter", filled("", value));
          } else if (Set.of("sort", "projection", "skip", "limit").contains(name)
              && !value.equals(new BsonInt32(0))) {
            find.put(name, filled(name, value));
          } else if (Set.of("hint", "collation").contains(name) && !isBlanked(value)) {
            find.put(name, value);
          }
        });
    return new PrintedCommand(new Query(find), replaces, isBlanked(parts));
  }

  private static boolean isBlanked(BsonValue value) {
    return value.equals(BLANK)
        || (value instanceof BsonArray array ? array : MaskedUses.members(value).values())
            .stream().anyMatch(PrintedCommand::isBlanked);
  }

  /** With a number for each blank that must be one. */
  private static BsonValue filled(String place, BsonValue value) {
    boolean numeric = place.matches("\\$?(sort|project|projection|skip|limit|size|sum)");
    if (value instanceof BsonArray array) {
      return new BsonArray(array.stream().map(element -> filled(place, element)).toList());
    }
    if (value instanceof BsonDocument document) {
      BsonDocument copy = new BsonDocument();
      document.forEach(
          (name, member) ->
              copy.put(name, filled(numeric && !name.startsWith("$") ? place : name, member)));
      return copy;
    }
    return numeric && value.equals(BLANK) ? new BsonInt32(1) : value;
  }
}
