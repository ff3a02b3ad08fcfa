package mcpdb.engine.sql;

import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Account;

/** Tells what the account in use may do, and how to create one that only reads. */
public interface AccountReader {
  Account account(Lease lease);
}
