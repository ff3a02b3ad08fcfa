package mcpdb.engine.sql;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.function.Function;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.text.Texts;
import mcpdb.validation.sql.SqlSyntax;

/** The parts of the statement that creates an index, quoted for one dialect. */
public record IndexWording(NewIndex index, SqlSyntax syntax) {
  /** PostgreSQL's limit, which is the lowest. */
  private static final int NAME_BYTES = 63;

  /** A name that tells the keys, and that no index of the table has. */
  public String name() {
    String keys =
        index.keys().stream()
            .map(key -> key.render(name -> name) + (key.descending() ? "_desc" : ""))
            .collect(joining("_"));
    String kind = index.lookup() == NewIndex.Lookup.ORDER ? "" : "_" + index.lookup();
    String stem =
        (index.table().name().name() + "_" + keys + kind)
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\d]+", "_")
            .replaceFirst("_$", "");
    String plain = stem + "_idx";
    if (Texts.utf8Length(plain) <= NAME_BYTES
        && index.table().indexes().stream()
            .noneMatch(other -> other.name().equalsIgnoreCase(plain))) {
      return syntax.quote(plain);
    }
    String suffix =
        "_" + Integer.toHexString((stem + index.table().indexes().size()).hashCode()) + "_idx";
    while (Texts.utf8Length(stem + suffix) > NAME_BYTES) {
      stem = stem.substring(0, Texts.boundary(stem, stem.length() - 1));
    }
    return syntax.quote(stem + suffix);
  }

  public String table() {
    return index.table().name().render(syntax::quote);
  }

  /** A column, or an expression in parentheses. */
  public String key(NewIndex.Key key) {
    return key.template().isEmpty()
        ? syntax.quote(key.column())
        : "(" + key.render(syntax::quote) + ")";
  }

  /** The list in parentheses, with each key as {@code wording} gives it and then its direction. */
  public String keys(Function<NewIndex.Key, String> wording) {
    return index.keys().stream()
        .map(
            key ->
                wording.apply(key)
                    + (key.descending() ? " DESC" : "")
                    + Texts.part(" NULLS ", key.nulls().toUpperCase(Locale.ROOT)))
        .collect(joining(", ", "(", ")"));
  }

  /** The standard's statement, without its semicolon. */
  public String create(Function<NewIndex.Key, String> wording) {
    return "CREATE INDEX " + name() + " ON " + table() + " " + keys(wording);
  }

  /** Whether it is an ordinary index, on bare columns. */
  public boolean isPlain() {
    return index.lookup().isOrdered() && !index.hasExpression();
  }
}
