/** Finds the join that an expert would write, by weighing evidence. No I/O. */
@NullMarked
package mcpdb.schema.join;

import org.jspecify.annotations.NullMarked;
