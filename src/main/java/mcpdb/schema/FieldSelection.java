package mcpdb.schema;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.rows.ForwardingSink;
import mcpdb.domain.rows.RowSink;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;

/**
 * Keeps the named dotted fields of each document, and what identifies it. A path passes through
 * arrays.
 */
public final class FieldSelection extends ForwardingSink {
  private final List<String> paths;
  private final String identity;
  private final Set<String> unseen;

  public FieldSelection(RowSink next, List<String> paths, String identity) {
    super(next);
    this.paths = paths.stream().map(path -> path.replace("\\.", ".")).toList();
    this.identity = identity;
    this.unseen = new LinkedHashSet<>(this.paths);
  }

  @Override
  public boolean item(String json) {
    return super.item(paths.isEmpty() ? json : selected("", JsonSlice.of(json)).orElse("{}"));
  }

  /** The named fields that no document had. */
  public Set<String> unseen() {
    return unseen;
  }

  private Optional<String> selected(String path, JsonSlice value) {
    // A search engine's document may spell a whole path as one name.
    List<String> holding =
        paths.stream().filter(wanted -> (path + ".").startsWith(wanted + ".")).toList();
    if (!holding.isEmpty() || path.equals(identity)) {
      holding.forEach(unseen::remove);
      return Optional.of(value.toString());
    }
    if (!path.isEmpty() && paths.stream().noneMatch(wanted -> wanted.startsWith(path + "."))) {
      return Optional.empty();
    }
    List<String> parts = new ArrayList<>();
    value.each(
        (name, member) -> {
          (value.isObject()
                  ? selected(path.isEmpty() ? name : path + "." + name, member)
                      .map(kept -> Json.write(name) + ":" + kept)
                  : selected(path, member))
              .ifPresent(parts::add);
          return true;
        });
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of((value.isObject() ? "{%s}" : "[%s]").formatted(String.join(",", parts)));
  }
}
