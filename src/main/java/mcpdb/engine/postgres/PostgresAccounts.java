package mcpdb.engine.postgres;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** The account in use on PostgreSQL, and the one to create instead. */
record PostgresAccounts(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements AccountReader {
  @Override
  public Account account(Lease lease) {
    Row row = reader.resource(lease, "account").get(0);
    String statements =
        """
        CREATE ROLE mcp_reader LOGIN PASSWORD '<choose one>';
        GRANT CONNECT ON DATABASE %s TO mcp_reader;
        -- Enough for diagnose. pg_monitor would also show a standby's primary_conninfo, with its password.
        GRANT pg_read_all_stats TO mcp_reader;"""
            .formatted(syntax.quote(target.database()));
    if (!row.list("schemas").isEmpty()) {
      // pg_read_all_data would be shorter, but it also opens the catalogs that hold passwords.
      statements +=
          """

        -- In this database. Repeat these for a new schema, and the last two for a new role that creates tables.
        GRANT USAGE ON SCHEMA %1$s TO mcp_reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA %1$s TO mcp_reader;
        GRANT SELECT ON ALL SEQUENCES IN SCHEMA %1$s TO mcp_reader;
        ALTER DEFAULT PRIVILEGES FOR ROLE %2$s IN SCHEMA %1$s GRANT SELECT ON TABLES TO mcp_reader;
        ALTER DEFAULT PRIVILEGES FOR ROLE %2$s IN SCHEMA %1$s GRANT SELECT ON SEQUENCES TO mcp_reader;"""
              .formatted(quoted(row.list("schemas")), quoted(row.list("owners")));
    }
    if (!row.list("open_schemas").isEmpty()) {
      // It stays a comment, since the application may depend on this right.
      statements +=
          """

        -- Every role may create tables here, this one too. Grant CREATE to the roles that need it, and then run:
        -- REVOKE CREATE ON SCHEMA %s FROM PUBLIC;"""
              .formatted(quoted(row.list("open_schemas")));
    }
    return new Account(
            row.text("user_name"),
            row.text("encryption"),
            row.flag("is_superuser"),
            row.list("excess"),
            "",
            statements)
        .reading(row.list("credential_stores"));
  }

  private String quoted(List<String> names) {
    return String.join(", ", names.stream().map(syntax::quote).toList());
  }
}
