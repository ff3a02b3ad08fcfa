package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.domain.text.Glob;
import mcpdb.validation.keyvalue.BinaryText;
import org.jspecify.annotations.Nullable;

/**
 * The operator's rules as they apply to keys: a key is a table, and the database's number is its
 * schema. Names are judged by their bytes, so that no spelling of one escapes a rule.
 */
record KeyRules(Masks masks, String database) {
  static KeyRules of(Nodes nodes, Lease lease) {
    return new KeyRules(lease.masks(), nodes.database());
  }

  static String text(String spelt) {
    return BinaryText.isBinary(spelt) ? new String(BinaryText.bytes(spelt), UTF_8) : spelt;
  }

  private TableName table(String key) {
    return new TableName(database, text(key));
  }

  boolean hides(String key) {
    return masks.hides(table(key));
  }

  /** Whether a rule masks the key's value or could mask a field of it. */
  boolean covers(String key) {
    return !masks.columnsOf(table(key)).isEmpty();
  }

  /** The names of a hash's fields are then part of the value. */
  boolean masksWhole(String key) {
    return masks.columnsOf(table(key)).stream().anyMatch(glob -> glob.pattern().matches("\\*+"));
  }

  boolean masks(String key, String field) {
    return masks.masks(table(key), text(field));
  }

  /** Whether the guard on names takes this field for a credential. */
  boolean guards(String field, String value) {
    return masks.guardsNames() && CredentialNames.isCredential(text(field), value);
  }

  /**
   * Whether some key that starts so could be hidden, or have this field masked. The field is empty
   * for a value without fields, and null for any field at all.
   */
  boolean mayProtect(String prefix, @Nullable String field) {
    return masks.hidden().stream().anyMatch(rule -> mayName(rule, rule.text(), prefix))
        || masks.masked().stream().anyMatch(rule -> mayMask(rule, prefix, field));
  }

  private boolean mayMask(Rule rule, String prefix, @Nullable String field) {
    String text = rule.text();
    return IntStream.range(0, text.length())
        .filter(dot -> text.charAt(dot) == '.' && mayName(rule, text.substring(0, dot), prefix))
        .mapToObj(dot -> new Rule("*" + text.substring(dot), rule.setting(), ""))
        .anyMatch(ofAnyKey -> field == null || ofAnyKey.masks(table(""), field));
  }

  private boolean mayName(Rule rule, String glob, String prefix) {
    int dot = glob.indexOf('.');
    boolean qualified = dot > 0 && new Glob(glob.substring(0, dot)).matches(database);
    return (rule.database().isEmpty() || rule.database().equals(database))
        && (mayStart(glob, prefix) || (qualified && mayStart(glob.substring(dot + 1), prefix)));
  }

  /** A prefix may end inside a character, so only its part before any such is compared. */
  private static boolean mayStart(String glob, String prefix) {
    String start = prefix.split("\uFFFD", 2)[0];
    return IntStream.rangeClosed(0, glob.length())
        .anyMatch(end -> new Glob(glob.substring(0, end)).matches(start));
  }
}
