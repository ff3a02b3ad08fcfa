/**
 * The one driver of every SQL engine. An engine brings its dialect, its sessions and its insights.
 */
@NullMarked
package mcpdb.engine.sql;

import org.jspecify.annotations.NullMarked;
