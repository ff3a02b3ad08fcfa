package mcpdb.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.error.ErrorKind;
import mcpdb.tool.Reply;

/** {@code demo}: real calls on the sample, whatever else is configured. */
final class DemoCommand {
  private record Step(String purpose, List<String> call, Optional<ErrorKind> expected) {
    Step(String purpose, String tool, String argument) {
      this(purpose, List.of(tool, argument), Optional.empty());
    }
  }

  private static final List<Step> TOUR =
      List.of(
          new Step(
              "Find a table by a business term in its comment.", "search_schema", "text=用户信息表"),
          new Step("Understand it.", "describe_table", "tables=user_info"),
          new Step(
              "Ask a question.",
              "run_query",
              "query=select u.city, count(*) as orders from orders o join user_info u on u.id = o.user_id group by 1 order by 2 desc limit 4"),
          new Step(
              "Learn what the team means by a term, from its notes.",
              "search_schema",
              "text=active customer"),
          new Step(
              "Try to write.",
              List.of("run_query", "query=delete from orders"),
              Optional.of(ErrorKind.REFUSED)));

  private DemoCommand() {}

  static int run(Application sample, PrintStream out) {
    boolean asExpected = true;
    for (Step step : TOUR) {
      Reply reply = CallCommand.call(sample.toolbox(), step.call());
      out.println(
          "# "
              + step.purpose()
              + "\n> "
              + step.call().stream()
                  .map(word -> word.contains(" ") ? word.replaceFirst("=(.*)", "='$1'") : word)
                  .collect(joining(" "))
              + "\n"
              + reply.text()
              + "\n");
      asExpected &= reply.error().equals(step.expected());
    }
    out.println(
        "Next: set DB_URL to your database, check it with `doctor`, and get your client's entry from `setup`.");
    return asExpected ? 0 : 1;
  }
}
