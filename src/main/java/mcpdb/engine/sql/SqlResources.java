package mcpdb.engine.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import mcpdb.domain.file.Resources;

/** The {@code .sql} files of an engine's package. Lines that start with {@code --} are not sent. */
public final class SqlResources {
  private final Class<?> owner;
  private final List<String> folders;
  private final UnaryOperator<String> expand;
  private final Map<String, Optional<String>> loaded = new ConcurrentHashMap<>();

  /**
   * A file in the sub-folder {@code variant}, if that is not empty, stands in for the one beside
   * the class.
   */
  public SqlResources(Class<?> owner, String variant) {
    this(owner, variant, UnaryOperator.identity());
  }

  /**
   * {@code expand} fills in the engine's own marks, which stand for text that several files share.
   */
  public SqlResources(Class<?> owner, String variant, UnaryOperator<String> expand) {
    this.expand = expand;
    this.owner = owner;
    this.folders = variant.isEmpty() ? List.of("") : List.of(variant + "/", "");
  }

  public String get(String name) {
    return find(name).orElseThrow();
  }

  Optional<String> find(String name) {
    return loaded.computeIfAbsent(name, key -> load(key).map(expand));
  }

  private Optional<String> load(String name) {
    return folders.stream()
        .flatMap(folder -> Resources.find(owner, folder + name + ".sql").stream())
        .findFirst()
        .map(
            text ->
                text.lines().filter(line -> !line.strip().startsWith("--")).collect(joining("\n")));
  }
}
