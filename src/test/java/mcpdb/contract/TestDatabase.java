package mcpdb.contract;

import java.util.List;
import java.util.Optional;
import mcpdb.testing.Request;

/**
 * What the contract needs from an engine: a seeded database on a real server, and requests in the
 * engine's own terms. It holds {@link #people}, with a field {@code name} of which one value is
 * Ada.
 */
public interface TestDatabase {
  /** Holds characters that break URLs. */
  String READER_PASSWORD = "r3ad/@#?only Pw";

  /** An administrator's URL: nothing but the server under test keeps this account from writing. */
  String url();

  /**
   * An account that can only read, with {@link #READER_PASSWORD}; empty where the test server has
   * no accounts.
   */
  Optional<String> readerUrl();

  default String people() {
    return "people";
  }

  /** Gives Ada. */
  Request smallRead();

  /** Asks for a million rows, documents or elements. */
  Request bigRead();

  /** Runs at the server for half a minute or more; empty where no permitted read can. */
  Optional<Request> slowRead();

  /** How many slow reads the engine's own activity view shows; empty where it has none. */
  Optional<Integer> slowReadsRunning();

  /** Reads that are each far too large for a reply, as one huge value and as many large ones. */
  List<Request> hugeReads();

  /** Requests that would change something. */
  List<Request> writes();

  /** Sends writes straight to layer two, and asserts what the engine says to them. */
  void writePastLayerOne();

  /** Differs after any of the writes has taken effect. */
  Object fingerprint();
}
