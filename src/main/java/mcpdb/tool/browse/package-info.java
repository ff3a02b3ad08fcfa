/**
 * The tools that explore a database through its catalog: listing, searching, describing, sampling,
 * joining and comparing.
 */
@NullMarked
package mcpdb.tool.browse;

import org.jspecify.annotations.NullMarked;
