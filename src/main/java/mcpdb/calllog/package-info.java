/**
 * The call log: one entry for each tool call, redacted, and written to stderr, a file or a folder
 * of versioned JSON Lines.
 */
@NullMarked
package mcpdb.calllog;

import org.jspecify.annotations.NullMarked;
