package mcpdb.driver;

import java.util.Set;

/**
 * What all drivers of a process share.
 *
 * @param allowedFunctions lower-case globs from {@code DB_ALLOW_FUNCTIONS}, bare or as {@code
 *     schema.name}
 */
public record DriverSettings(
    int connectTimeoutMillis, Set<String> allowedFunctions, ConnectionLimit connectionLimit) {
  public static final String CLIENT_NAME = "mcp-db-server";
}
