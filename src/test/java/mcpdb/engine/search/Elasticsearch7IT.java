package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class Elasticsearch7IT extends SearchContract {
  @Override
  public SearchDatabase database() {
    return SearchDatabase.ES7;
  }

  /** On the server that starts fastest, since all four share the code that reconnects. */
  @Test
  void theFirstReadAfterARestartSucceeds() {
    client().call(database().smallRead()).ok();
    assumeTrue(database().restart(), "the server was not started by the tests");
    assertThat(client().call(database().smallRead()).ok()).contains("Ada");
  }
}
