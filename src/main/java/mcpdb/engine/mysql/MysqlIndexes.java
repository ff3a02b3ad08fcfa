package mcpdb.engine.mysql;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.QueryShape;
import mcpdb.engine.sql.IndexWording;

/**
 * Words the statement that adds an index. InnoDB builds an ordinary one without blocking writes.
 */
final class MysqlIndexes {
  private static final Pattern STRING_TYPE =
      Pattern.compile("(?:tiny|medium|long)?(?:text|blob)|var(?:char|binary)\\((\\d+)\\)");

  /** An index holds 3,072 bytes, at four for a character. */
  private static final int KEY_CHARACTERS = 760;

  /** What the oldest row format allows for one column. */
  private static final int PREFIX_CHARACTERS = 191;

  private MysqlIndexes() {}

  /** {@code expressions} says whether the server can index one. */
  static Optional<String> create(IndexWording wording, boolean expressions) {
    NewIndex index = wording.index();
    if (index.lookup().isDistance()) {
      return vector(wording);
    }
    if (!index.lookup().isOrdered()
        || index.keys().stream()
            .anyMatch(key -> !key.template().isEmpty() && !(expressions && fits(index, key)))) {
      return Optional.empty();
    }
    String caution =
        index.keys().stream().anyMatch(MysqlIndexes::isJsonText)
            ? "If no such value is ever longer than " + PREFIX_CHARACTERS + " characters:\n"
            : "";
    return Optional.of(
        caution
            + wording.create(
                key ->
                    isJsonText(key)
                        ? "(CAST("
                            + key.render(wording.syntax()::quote)
                            + " AS CHAR("
                            + PREFIX_CHARACTERS
                            + ") CHARSET utf8mb4) COLLATE utf8mb4_bin)"
                        : wording.key(key) + prefix(index, key))
            + ";");
  }

  /** MariaDB's, which takes only a column without nulls. */
  private static Optional<String> vector(IndexWording wording) {
    NewIndex index = wording.index();
    NewIndex.Key key = index.keys().get(0);
    return index
        .table()
        .column(key.column())
        .filter(column -> !column.nullable() && index.type(key).startsWith("vector"))
        .map(
            column ->
                "This blocks writes to the table while it builds:\nCREATE VECTOR INDEX "
                    + wording.name()
                    + " ON "
                    + wording.table()
                    + " "
                    + wording.keys(wording::key)
                    + " DISTANCE="
                    + index.lookup()
                    + ";");
  }

  private static boolean isJsonText(NewIndex.Key key) {
    return key.template().matches("(?is)" + QueryShape.COLUMN + " ?->>.*|json_unquote\\(.*");
  }

  /** An expression cannot be indexed by its start, so its whole value must fit. */
  private static boolean fits(NewIndex index, NewIndex.Key key) {
    return isJsonText(key)
        || (!index.type(key).equals("json")
            && !isLong(index, key)
            && !key.template().matches("(?is).*(->|json_|replace).*"));
  }

  private static boolean isLong(NewIndex index, NewIndex.Key key) {
    Matcher type = STRING_TYPE.matcher(index.type(key));
    return type.matches()
        && (type.group(1) == null
            || Integer.parseInt(type.group(1)) > KEY_CHARACTERS / index.keys().size());
  }

  private static String prefix(NewIndex index, NewIndex.Key key) {
    return isLong(index, key)
        ? "("
            + Math.min(
                KEY_CHARACTERS / index.keys().size(),
                index.type(key).startsWith("tiny") ? 63 : PREFIX_CHARACTERS)
            + ")"
        : "";
  }

  /** The start of a value does not tell its place in an order. */
  static boolean holdsWholeValues(NewIndex index) {
    return index.keys().stream().noneMatch(key -> isLong(index, key));
  }
}
