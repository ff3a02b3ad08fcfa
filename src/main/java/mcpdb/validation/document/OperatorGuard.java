package mcpdb.validation.document;

import java.util.Map;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/**
 * Layer one: refuses, at any depth, the operators that write, run JavaScript, never end or are
 * internal.
 */
public final class OperatorGuard {
  private static final String WRITES =
      "writes to a collection, and this server only reads. Leave that stage out to see the documents.";
  private static final Map<String, String> REFUSED =
      Map.of(
          "$out",
          WRITES,
          "$merge",
          WRITES,
          "$where",
          "runs JavaScript on the server. Use query operators, or $expr.",
          "$function",
          "runs JavaScript on the server. Use expression operators such as $map, $reduce and $regexFind.",
          "$accumulator",
          "runs JavaScript on the server. Use an accumulator such as $sum or $push, then $reduce.",
          "$listCatalog",
          "is internal to MongoDB. Use list_tables or describe_table.",
          "$changeStream",
          "waits for changes without end. Read the newest documents with a sort and a limit.");

  private OperatorGuard() {}

  /** Returns the value that it was given. */
  public static <T extends BsonValue> T check(T value) {
    if (value instanceof BsonArray array) {
      array.forEach(OperatorGuard::check);
    } else if (value instanceof BsonDocument document) {
      document.forEach(
          (key, member) -> {
            String reason = REFUSED.get(key);
            // The server's own operators are undocumented, and new ones come with each version.
            if (key.startsWith("$_")) {
              throw ToolException.refused(
                  Texts.brief(key, 80)
                      + " is internal to MongoDB, and may run JavaScript on the server. Use the documented operators.");
            }
            if (reason != null) {
              throw ToolException.refused(key + " " + reason);
            }
            check(member);
          });
    }
    return value;
  }
}
