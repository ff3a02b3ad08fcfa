package mcpdb.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.error.ToolException;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;
import mcpdb.tool.Toolbox;

/** {@code call TOOL [name=value …]}. */
final class CallCommand {
  private CallCommand() {}

  static int run(Toolbox toolbox, List<String> words, PrintStream out) {
    if (words.isEmpty()) {
      throw ToolException.invalid(
          "call needs a tool: "
              + toolbox.specs().stream().map(ToolSpec::name).collect(joining(", "))
              + ".");
    }
    Reply reply = call(toolbox, words);
    out.println(reply.text());
    return reply.error().isPresent() ? 1 : 0;
  }

  static Reply call(Toolbox toolbox, List<String> words) {
    try {
      return toolbox
          .prepare("command line", words.get(0), arguments(words.subList(1, words.size())))
          .run();
    } catch (ToolException e) {
      return new Reply(List.of(e.reply()), Optional.of(e.kind()));
    }
  }

  /** A name that is given more than once makes an array. */
  private static Map<String, Object> arguments(List<String> pairs) {
    Map<String, List<String>> given = new LinkedHashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("\\w+")) {
        throw ToolException.invalid(
            "each argument is name=value, quoted if it holds spaces, as in query='select 1'.");
      }
      if (pair.contains("\uFFFD")) {
        throw ToolException.invalid(
            parts[0]
                + " holds characters that this terminal's locale cannot pass on. Set LC_ALL=C.UTF-8.");
      }
      given.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
    }
    Map<String, Object> arguments = new LinkedHashMap<>();
    given.forEach(
        (name, values) -> arguments.put(name, values.size() == 1 ? values.get(0) : values));
    return arguments;
  }
}
