package mcpdb.validation.sql;

import java.util.Locale;
import java.util.Set;
import mcpdb.domain.error.ToolException;

/**
 * A place where a statement may call a function. Only the catalog can say whether it does.
 *
 * @param schema the qualifier of a written call, or empty
 */
public record FunctionUse(String schema, String name, Form form) {
  /** How the call would be written. */
  public enum Form {
    /** {@code f(…)}. */
    CALL,
    /** {@code (value).f}, or {@code alias.f} where the alias could stand for any value. */
    ON_VALUE,
    /** {@code alias.f} where the alias stands for a row. */
    ON_ROW
  }

  /** Whether the operator named this function, bare or as it is qualified here. */
  boolean isAllowed(Set<String> allowed) {
    return !allowed.isEmpty()
        && (allowed.contains(name.toLowerCase(Locale.ROOT))
            || allowed.contains((schema + "." + name).toLowerCase(Locale.ROOT)));
  }

  /** The refusal of a function; {@code effect} completes "the function f …". */
  public static ToolException refusal(String name, String effect) {
    return ToolException.refused(
        "the function "
            + name
            + " "
            + effect
            + ". Read the data without it. If it is harmless, the operator can name it in DB_ALLOW_FUNCTIONS.");
  }
}
