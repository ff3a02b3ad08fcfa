/**
 * SQL Server 2016 and later and Azure SQL, on mssql-jdbc. The engine has no read-only mode, so a
 * read is one round trip inside a transaction that is rolled back.
 */
@NullMarked
package mcpdb.engine.sqlserver;

import org.jspecify.annotations.NullMarked;
