/**
 * The text of replies: CSV, JSON lines and plain reports, and the budget that keeps a reply within
 * its byte cap while saying what was left out.
 */
@NullMarked
package mcpdb.format;

import org.jspecify.annotations.NullMarked;
