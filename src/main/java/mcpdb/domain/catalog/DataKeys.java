package mcpdb.domain.catalog;

import java.util.regex.Pattern;

/**
 * Keys that are data, as in a map by id or by day, and would otherwise give a field for each value.
 */
public final class DataKeys {
  private static final Pattern DATA =
      Pattern.compile("\\d[\\d:T./-]*|\\p{XDigit}{24,}|\\p{XDigit}{8}-[\\p{XDigit}-]{27}");

  private DataKeys() {}

  /** {@code *} for such a key, and any other as it is. */
  public static String fold(String key) {
    return DATA.matcher(key).matches() ? "*" : key;
  }
}
