package mcpdb.engine.mysql;

import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;

/** The account in use on MySQL and MariaDB, and the one to create instead. */
record MysqlAccounts(SqlReader reader, MysqlDialect dialect, ConnectionTarget target)
    implements AccountReader {
  private static final List<String> SECRETS =
      List.of(
          "mysql.user.authentication_string",
          "mysql.global_priv.Priv",
          "mysql.password_history.Password",
          "mysql.slave_master_info.User_password",
          "mysql.servers.Password");

  @Override
  public Account account(Lease lease) {
    Row login = reader.rows(lease, "SELECT CURRENT_USER(), VERSION() AS version").get(0);
    String user = login.first();
    Grants grants = Grants.of(reader.rows(lease, "SHOW GRANTS").stream().map(Row::first).toList());
    String statements =
        """
        CREATE USER mcp_reader IDENTIFIED BY '<choose one>';
        GRANT SELECT, SHOW VIEW ON %s.* TO mcp_reader;
        GRANT SELECT ON performance_schema.* TO mcp_reader;
        GRANT PROCESS, %s ON *.* TO mcp_reader;
        GRANT %s TO mcp_reader;"""
            .formatted(
                target.database().isEmpty() || target.database().equalsIgnoreCase("mysql")
                    ? "<database>"
                    : dialect.syntax().quote(target.database()),
                dialect.flavour() == Flavour.MARIADB ? "REPLICA MONITOR" : "REPLICATION CLIENT",
                dialect.flavour() == Flavour.MARIADB || login.text("version").startsWith("5.")
                    ? "SELECT ON mysql.proc"
                    : "SHOW_ROUTINE ON *.*");
    return new Account(
            user,
            reader.rows(lease, "SHOW SESSION STATUS LIKE 'Ssl_version'").get(0).text("value"),
            grants.superuser(),
            grants.excess(),
            "",
            statements)
        .reading(credentialStores(lease));
  }

  /** Tried with a read of no rows, since roles, wildcards and partial revokes all have a say. */
  private List<String> credentialStores(Lease lease) {
    List<String> readable = new ArrayList<>();
    for (String secret : SECRETS) {
      String table = secret.substring(0, secret.lastIndexOf('.'));
      try {
        reader.rows(lease, "SELECT " + secret + " FROM " + table + " LIMIT 0");
        readable.add(table);
      } catch (ToolException e) {
        // It is denied, or this server has no such table.
        if (e.kind() != ErrorKind.QUERY_FAILED && e.kind() != ErrorKind.NOT_FOUND) {
          throw e;
        }
      }
    }
    return readable;
  }
}
