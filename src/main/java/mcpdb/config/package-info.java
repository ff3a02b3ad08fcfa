/**
 * Reads the environment and {@code .env} files into {@link mcpdb.config.Settings}, once, at start.
 */
@NullMarked
package mcpdb.config;

import org.jspecify.annotations.NullMarked;
