/** Results on their way from an engine to their reader. */
@NullMarked
package mcpdb.domain.rows;

import org.jspecify.annotations.NullMarked;
