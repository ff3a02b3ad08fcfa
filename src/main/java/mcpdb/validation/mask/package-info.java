/**
 * Rewrites SQL so that it reads each protected table with its masked columns already replaced. No
 * I/O.
 */
@NullMarked
package mcpdb.validation.mask;

import org.jspecify.annotations.NullMarked;
