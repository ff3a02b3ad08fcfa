package mcpdb.engine.sqlserver;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;

/** The account in use on SQL Server, and the one to create instead. */
record SqlServerAccounts(SqlReader reader, SqlServerConnector login) implements AccountReader {
  @Override
  public Account account(Lease lease) {
    Row row = reader.resource(lease, "account").get(0);
    // Azure SQL Database has neither USE nor rights on the server.
    String statements =
        (row.flag("is_azure")
                    ? """
 -- In %s:
 CREATE USER mcp_reader WITH PASSWORD = '<choose one>';
 GRANT VIEW DATABASE STATE TO mcp_reader;
 """
                    : """
 USE master;
 CREATE LOGIN mcp_reader WITH PASSWORD = '<choose one>';
 GRANT VIEW SERVER STATE TO mcp_reader;
 USE %s;
 CREATE USER mcp_reader FOR LOGIN mcp_reader;
 """)
                .formatted(SqlServerSyntax.SYNTAX.quote(row.text("database_name")))
            + "ALTER ROLE db_datareader ADD MEMBER mcp_reader;\nGRANT VIEW DEFINITION, SHOWPLAN TO mcp_reader;";
    return new Account(
            row.text("user_name"),
            login.isEncrypted() ? "on" : "",
            row.flag("is_superuser"),
            reader.resource(lease, "excess_rights").stream().map(Row::first).toList(),
            "",
            statements)
        .reading(row.flag("sees_hashes") ? List.of("sys.sql_logins") : List.of());
  }
}
