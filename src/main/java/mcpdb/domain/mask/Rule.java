package mcpdb.domain.mask;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Glob;

/**
 * One entry of {@code DB_MASK} or {@code DB_HIDE}. Letter case makes no difference, and a table
 * whose schema is not known matches as if it were in any.
 *
 * @param setting where the operator wrote it
 * @param database empty if it holds in the database in use; otherwise it holds only for names that
 *     are qualified with this one
 */
public record Rule(String text, String setting, String database) {
  Rule onlyIn(String other) {
    return new Rule(text, setting, other);
  }

  /** As a rule that hides: {@code table} or {@code schema.table}. */
  public boolean names(TableName table) {
    return names(text, table);
  }

  /**
   * As a rule that masks: the globs that it leaves for the columns or dotted paths of this table.
   * Names may hold dots, so each dot is tried as the end of the table's.
   */
  public List<Glob> columnsOf(TableName table) {
    List<Glob> globs = new ArrayList<>();
    for (int dot = text.indexOf('.'); dot >= 0; dot = text.indexOf('.', dot + 1)) {
      String tables = text.substring(0, dot);
      if (names(tables, table)) {
        globs.add(new Glob(text.substring(dot + 1)));
        if (tables.equals("*")) {
          // A field of that name anywhere is also one inside another field.
          globs.add(new Glob("*" + text.substring(dot)));
        }
      }
    }
    return globs;
  }

  /** Whether it masks this column, or this dotted path or a field that holds it. */
  public boolean masks(TableName table, String path) {
    return columnsOf(table).stream()
        .anyMatch(glob -> glob.matches(path) || new Glob(glob.pattern() + ".*").matches(path));
  }

  /**
   * Whether it masks this column or a path inside it. On a SQL engine, either masks the whole
   * column.
   */
  public boolean masksAnyOf(TableName table, String column) {
    return masks(table, column)
        || columnsOf(table).stream()
            .anyMatch(
                glob ->
                    glob.pattern().regionMatches(true, 0, column + ".", 0, column.length() + 1));
  }

  private boolean names(String glob, TableName table) {
    if (!database.isEmpty()
        && Stream.of(table.schema().split("\\.", -1)).noneMatch(database::equalsIgnoreCase)) {
      return false;
    }
    String schema = table.schema().substring(table.schema().lastIndexOf('.') + 1);
    int dot = glob.indexOf('.');
    return new Glob(glob).matches(table.name())
        || (dot > 0
            && (schema.isEmpty() || new Glob(glob.substring(0, dot)).matches(schema))
            && new Glob(glob.substring(dot + 1)).matches(table.name()));
  }
}
