/** The tools that say why a query or a server is slow. */
@NullMarked
package mcpdb.tool.diagnosis;

import org.jspecify.annotations.NullMarked;
