/**
 * The one JDBC driver: pooling, cancellation, the retry on a dead connection, the row cap, and the
 * reading of catalogs and health data from an engine's {@code .sql} resources. An engine supplies a
 * {@link mcpdb.engine.jdbc.JdbcDialect} and a {@link mcpdb.engine.jdbc.JdbcInsights}.
 */
@NullMarked
package mcpdb.engine.jdbc;

import org.jspecify.annotations.NullMarked;
