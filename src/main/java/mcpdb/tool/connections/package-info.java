/** The tools that list, add and switch connections. */
@NullMarked
package mcpdb.tool.connections;

import org.jspecify.annotations.NullMarked;
