/**
 * The call log's viewer: one page, and the read-only loopback server behind it. It is the only
 * socket that the program ever listens on.
 */
@NullMarked
package mcpdb.viewer;

import org.jspecify.annotations.NullMarked;
