package mcpdb.notes;

import java.util.List;

/**
 * What stands under one heading, or what dbt knows of one table or column.
 *
 * @param title a term, a table or a {@code table.column}
 * @param name the title without its decoration, as it would name a table or column
 * @param within the name of the heading above it, or empty
 * @param exact whether the title is written as a name in the database, and so cannot be a term
 * @param text as it was written, with its queries
 * @param place its file and line, for {@code doctor}
 */
public record Note(
    String title,
    String name,
    String within,
    boolean exact,
    String text,
    List<Query> queries,
    List<Join> joins,
    String place) {
  /** A fenced block, with the language that its fence names. */
  public record Query(String language, String text) {}

  /**
   * Two dotted names. Only the catalog can tell where a table's name ends and a column's starts.
   */
  public record Equality(String left, String right) {}

  /** {@code further} is what the line demands besides its equalities, or empty. */
  public record Join(List<Equality> pairs, String further) {}
}
