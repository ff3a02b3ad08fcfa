/** A call in flight: its limits, its cancellation and its threads. */
@NullMarked
package mcpdb.domain.call;

import org.jspecify.annotations.NullMarked;
