package mcpdb.validation.sql;

import java.util.Optional;
import mcpdb.domain.catalog.TableName;

/**
 * What the catalog holds behind a {@link Mention}, where that is more than a plain table or a
 * harmless built-in.
 *
 * @param kind as replies name it: view, function, table, operator, type
 * @param body its SQL; empty if the account cannot read it, or it is in another language
 * @param effect why it is refused if its body cannot be read, to follow its name; empty if it then
 *     runs
 * @param filtered whether row security holds rows of it back
 * @param scope for the mentions in its body
 * @param builtIn whether it came with the server or an extension
 */
public record Definition(
    String kind,
    TableName name,
    Optional<String> body,
    String effect,
    boolean filtered,
    String scope,
    boolean builtIn) {
  public Definition(
      String kind,
      TableName name,
      Optional<String> body,
      String effect,
      boolean filtered,
      String scope) {
    this(kind, name, body, effect, filtered, scope, false);
  }
}
