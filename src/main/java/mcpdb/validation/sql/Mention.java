package mcpdb.validation.sql;

import java.util.List;

/**
 * A name in SQL text behind which a definition may stand. Only the catalog can say whether one
 * does.
 *
 * @param qualifiers the names in front of it, outermost first
 * @param scope what else decides its meaning, in the engine's own terms, as given by the {@link
 *     Definition} whose body holds it; empty in a user's statement
 */
public record Mention(Kind kind, List<String> qualifiers, String name, String scope) {
  /** How the name is used. */
  public enum Kind {
    /** Where a table or view can stand. */
    TABLE,
    /** {@code f(…)}. */
    CALL,

    /** {@code f(…)} where f is the engine's own word, except on older servers. */
    CALL_IF_OLD,

    /** {@code CALL p}, where procedures have names of their own. */
    PROCEDURE,
    /** {@code (value).f}, or {@code alias.f} where the alias could stand for any value. */
    ON_VALUE,
    /** {@code alias.f} where the alias stands for a row. */
    ON_ROW,
    /** A run of operator characters, which may hold several operators. */
    OPERATOR,
    /** Where a type can stand. */
    TYPE
  }

  public static Mention of(Kind kind, String schema, String name) {
    return new Mention(kind, schema.isEmpty() ? List.of() : List.of(schema), name, "");
  }

  /** Empty if it is not qualified. */
  public String schema() {
    return qualifiers.isEmpty() ? "" : qualifiers.get(qualifiers.size() - 1);
  }

  Mention in(String bodyScope) {
    return new Mention(kind, qualifiers, name, bodyScope);
  }
}
