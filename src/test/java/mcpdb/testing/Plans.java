package mcpdb.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mcpdb.domain.plan.PlanNode;

/** Plans that real servers gave, less the members that nothing reads. */
public final class Plans {
  private Plans() {}

  public static String recorded(String path) {
    try {
      return Files.readString(Path.of("src/test/resources/plans", path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The operation and table of each step that has the trait. */
  public static List<String> marked(List<PlanNode> roots, PlanNode.Trait trait) {
    return roots.stream()
        .flatMap(PlanNode::flatten)
        .filter(node -> node.has(trait))
        .map(node -> (node.operation() + " " + node.relation()).strip())
        .toList();
  }
}
