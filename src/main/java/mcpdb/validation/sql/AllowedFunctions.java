package mcpdb.validation.sql;

import java.util.Locale;
import java.util.Set;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Glob;

/**
 * What the operator vouches for in {@code DB_ALLOW_FUNCTIONS}: globs over {@code name} or {@code
 * schema.name}.
 */
public record AllowedFunctions(Set<String> globs) {
  public boolean covers(String schema, String name) {
    return globs.stream()
        .anyMatch(glob -> new Glob(glob).matches(glob.contains(".") ? schema + "." + name : name));
  }

  /**
   * A function that is known to have effects must be named in full, since a glob such as {@code
   * public.*} is not meant to let {@code dblink_exec} through.
   */
  public boolean names(String schema, String name) {
    return globs.contains(name.toLowerCase(Locale.ROOT))
        || globs.contains((schema + "." + name).toLowerCase(Locale.ROOT));
  }

  /** The refusal of a function; {@code effect} completes "the function f …". */
  public static ToolException refusal(String name, String effect) {
    return refusal("the function " + name + " " + effect);
  }

  static ToolException refusal(String finding) {
    return ToolException.refused(
        finding
            + ". Read the data without it. If it is harmless, the operator can name it in DB_ALLOW_FUNCTIONS.");
  }
}
