/**
 * What an engine offers to the rest of the program: its descriptor ({@link mcpdb.driver.Engine}),
 * the {@link mcpdb.driver.DatabaseDriver} that every engine implements, one interface for each
 * family and capability, and the few helpers that all drivers share for URL options, connecting,
 * TLS and kept links.
 */
@NullMarked
package mcpdb.driver;

import org.jspecify.annotations.NullMarked;
