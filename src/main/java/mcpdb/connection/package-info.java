/**
 * From a URL to a lent driver: parsing, the registry of profiles and the active one, the allowlist
 * of {@code connect}, and the cache of drivers.
 */
@NullMarked
package mcpdb.connection;

import org.jspecify.annotations.NullMarked;
