package mcpdb.driver;

import java.util.List;
import mcpdb.domain.Call;
import mcpdb.domain.RowSink;

/** An engine that is queried with commands. */
public interface KeyValueDriver extends DatabaseDriver {
  /** Runs one read command: its name, then its arguments. */
  void command(Call call, List<String> words, RowSink sink);
}
