package mcpdb.driver;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.target.ConnectionTarget;

/** The engines of this build, by name and by URL scheme. */
public final class EngineCatalog {
  private final Map<String, Engine> byName = new HashMap<>();
  private final Map<String, Engine> byScheme = new LinkedHashMap<>();

  public EngineCatalog(List<Engine> engines) {
    for (Engine engine : engines) {
      byName.put(engine.name(), engine);
      for (String scheme : engine.schemes()) {
        byScheme.put(scheme, engine);
      }
    }
  }

  public Optional<Engine> forScheme(String scheme) {
    return Optional.ofNullable(byScheme.get(scheme));
  }

  public Engine of(ConnectionTarget target) {
    return requireNonNull(byName.get(target.engine()));
  }

  public Set<String> schemes() {
    return Collections.unmodifiableSet(byScheme.keySet());
  }
}
