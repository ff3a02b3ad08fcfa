package mcpdb.driver;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.RowSink;

/** An engine that is queried with commands. */
public interface KeyValueDriver extends DatabaseDriver {
  /** Runs one read command: its name, then its arguments. */
  void command(Lease lease, List<String> words, RowSink sink);
}
