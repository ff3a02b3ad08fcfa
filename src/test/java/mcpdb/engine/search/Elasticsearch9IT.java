package mcpdb.engine.search;

import java.nio.file.Path;
import mcpdb.connection.TunnelCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Elasticsearch9IT extends SearchContract {
  @Override
  public SearchDatabase database() {
    return SearchDatabase.ES9;
  }

  @Test
  void itIsReadThroughABastion(@TempDir Path folder) throws Exception {
    TunnelCheck.run(database(), folder);
  }
}
