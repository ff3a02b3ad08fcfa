/**
 * ClickHouse over HTTP, on clickhouse-jdbc. Statements go through the driver's transport and not
 * its JDBC statements, which parse and rewrite SQL, turn values into Java objects, and read a
 * result to its end on closing. Results come as TabSeparated, the server's own text.
 */
@NullMarked
package mcpdb.engine.clickhouse;

import org.jspecify.annotations.NullMarked;
