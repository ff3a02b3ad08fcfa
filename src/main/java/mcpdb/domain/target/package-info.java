/** Where a connection goes, as whom, and how it is protected. */
@NullMarked
package mcpdb.domain.target;

import org.jspecify.annotations.NullMarked;
