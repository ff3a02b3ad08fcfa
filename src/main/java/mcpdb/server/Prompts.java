package mcpdb.server;

import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Three short guides through the tools. */
final class Prompts {
  /** {@code argument} is empty if the prompt takes none; its value is put after {@code lead}. */
  private record Prompt(
      String name,
      String description,
      String argument,
      boolean required,
      String lead,
      String guide) {}

  private static final List<Prompt> ALL =
      List.of(
          new Prompt(
              "explore_data",
              "Answer a question from the data, or get to know a database",
              "question",
              false,
              "The question: ",
              """
          Help me with the connected database.
          1. Call search_schema with the business terms of my question; without a question, call list_tables.
          2. Call describe_table on the best matches, and find_joins if there are several.
          3. Where values are unclear, call sample_table with profile.
          4. Query with the tool that fits the engine, and aggregate there, not in your head.
          Give the answer and the query, and say if the last line of a reply reported cut rows."""),
          new Prompt(
              "tune_query",
              "Find why a query is slow, and what would help",
              "query",
              true,
              "The query:\n",
              """
          Find out why my query is slow.
          1. Call explain_query on it. Use analyze only if running the query is acceptable.
          2. Start from the first finding. If it advises an index, call diagnose with topic indexes to see what the table carries already.
          3. Check any rewrite of yours with explain_query, and that it returns the same rows.
          Give the cause, the evidence and the change. You cannot apply it: hand me the statement."""),
          new Prompt(
              "triage_incident",
              "Find what is wrong with a database right now",
              "",
              false,
              "",
              """
          The database is in trouble. Find the cause.
          1. Call diagnose for the overview; the worst comes first.
          2. Follow it up with its topic: locks, activity, slow_queries, indexes, storage, replication or settings. Add seconds=5 to see what is slow now.
          3. For a slow statement, call explain_query with its query_id, without analyze.
          Give the root cause, the evidence, and the least disruptive step for me to take. Tell me what could not be checked."""));

  private Prompts() {}

  static List<McpSchema.Prompt> definitions() {
    return ALL.stream().map(Prompts::definition).toList();
  }

  private static McpSchema.Prompt definition(Prompt prompt) {
    return McpSchema.Prompt.builder(prompt.name())
        .description(prompt.description())
        .arguments(
            prompt.argument().isEmpty()
                ? List.of()
                : List.of(
                    McpSchema.PromptArgument.builder(prompt.argument())
                        .required(prompt.required())
                        .build()))
        .build();
  }

  /** The SDK has checked the name. */
  static McpSchema.GetPromptResult get(String name, @Nullable Map<String, ?> arguments) {
    Prompt prompt = ALL.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
    String value = Json.text(Json.at(arguments, prompt.argument()));
    if (value.isBlank() && prompt.required()) {
      throw JsonRpcMessages.invalidParams(name + " needs " + prompt.argument());
    }
    String text = prompt.guide() + (value.isBlank() ? "" : "\n\n" + prompt.lead() + value);
    McpSchema.PromptMessage message =
        new McpSchema.PromptMessage(
            McpSchema.Role.USER, McpSchema.TextContent.builder(text).build());
    return McpSchema.GetPromptResult.builder(List.of(message))
        .description(prompt.description())
        .build();
  }
}
