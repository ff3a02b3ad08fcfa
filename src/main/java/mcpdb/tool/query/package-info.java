/** The tools that run a user's read, one or two for each family of engines. */
@NullMarked
package mcpdb.tool.query;

import org.jspecify.annotations.NullMarked;
