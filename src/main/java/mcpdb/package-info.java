/** The entry point, and the composition root that wires every other package together. */
@NullMarked
package mcpdb;

import org.jspecify.annotations.NullMarked;
