package mcpdb.engine.sqlite;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;

/** The account in use on SQLite, and the one to create instead. */
record SqliteAccounts(ConnectionTarget target) implements AccountReader {
  @Override
  public Account account(Lease lease) {
    return new Account(
        "",
        "",
        false,
        List.of(),
        "",
        target.equals(SqliteEngine.SAMPLE)
            ? ""
            : "SQLite has no accounts; the file is opened read-only.");
  }
}
