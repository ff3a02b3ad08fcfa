/**
 * What the engines with a JDBC driver share: sessions, their HikariCP pool, cursors and sockets.
 */
@NullMarked
package mcpdb.engine.jdbc;

import org.jspecify.annotations.NullMarked;
