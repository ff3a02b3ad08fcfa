package mcpdb.tool;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.error.ErrorKind;

/** A tool's answer: one text for each content block. */
public record Reply(List<String> blocks, Optional<ErrorKind> error) {
  public static Reply of(List<String> blocks) {
    return new Reply(blocks, Optional.empty());
  }

  public static Reply of(String text) {
    return of(List.of(text));
  }

  public String text() {
    return String.join("\n\n", blocks);
  }
}
