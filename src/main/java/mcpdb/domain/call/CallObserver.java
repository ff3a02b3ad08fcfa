package mcpdb.domain.call;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.error.ErrorKind;

/** The one hook through which calls are logged. */
public interface CallObserver {
  /** Follows one call. */
  interface Observation extends Call.Tracer {
    Observation NONE = (blocks, error) -> {};

    void finished(List<String> blocks, Optional<ErrorKind> error);
  }

  CallObserver NONE = (client, tool, arguments) -> Observation.NONE;

  Observation started(String client, String tool, Map<String, Object> arguments);
}
