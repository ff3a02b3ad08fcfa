package mcpdb.driver;

import java.util.Set;
import mcpdb.domain.Limits;

/**
 * The operator's settings for one driver. Every call that it serves has these limits.
 *
 * @param allowedFunctions lower-case names from {@code DB_ALLOW_FUNCTIONS}, bare or as {@code
 *     schema.name}
 */
public record DriverSettings(Limits limits, Set<String> allowedFunctions) {
  public static final String CLIENT_NAME = "mcp-db-server";
}
