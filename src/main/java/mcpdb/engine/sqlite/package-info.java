/**
 * SQLite files, opened read-only through sqlite-jdbc, and the built-in sample shop. Comments and
 * checks are read from the DDL, since SQLite keeps them nowhere else.
 */
@NullMarked
package mcpdb.engine.sqlite;

import org.jspecify.annotations.NullMarked;
