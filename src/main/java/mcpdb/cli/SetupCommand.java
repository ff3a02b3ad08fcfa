package mcpdb.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import mcpdb.config.Settings;
import mcpdb.connection.Profile;
import mcpdb.domain.error.ToolException;
import mcpdb.json.Json;

/** {@code setup [CLIENT]}: prints the client's entry, and only that, on stdout. */
final class SetupCommand {
  /** Where each client keeps its servers. */
  private record Client(String section, boolean namesTransport, String file) {}

  private SetupCommand() {}

  static int run(
      Application application,
      List<String> words,
      Map<String, String> environment,
      PrintStream out) {
    Client client = client(words.isEmpty() ? "claude-desktop" : String.join("-", words));
    Settings settings = application.settings();
    for (Profile profile : settings.profiles()) {
      if (profile.target() == null) {
        String problem = "the connection " + profile.name() + " did not load: " + profile.problem();
        // The entry has to name a file that was only found, which then may do all that a named one
        // may.
        if (settings.envFileWasFound()
            || settings.profiles().stream().allMatch(each -> each.target() == null)) {
          throw ToolException.invalid(problem);
        }
        System.err.println("WARNING: " + application.redactor().redact(problem));
      }
    }
    if (settings.envFileWasFound()) {
      System.err.println(
          "The entry names "
              + settings.envFile().orElseThrow()
              + ", which lets that file run commands and use your password files. Keep it only if the file is your own.");
    }
    Launch launch = new Launch(settings.envFile(), settings.exportDir().isPresent());
    // Named, a file that was only found would be trusted before anyone has seen the entry.
    Launch rehearsal = settings.envFileWasFound() ? new Launch(Optional.empty(), false) : launch;
    Map<String, String> variables =
        new PrintableSettings(settings, application.redactor()).of(environment);
    Object entry =
        Json.object(
            "type",
            client.namesTransport ? "stdio" : null,
            "command",
            launch.java(),
            "args",
            launch.arguments(ClassArchive.prepare(rehearsal, environment)),
            "env",
            variables);
    out.println(pretty(Map.of(client.section, Map.of("db", entry))));
    System.err.println("Merge this into " + client.file + ", and restart the client.");
    if (variables.values().stream()
        .anyMatch(value -> value.contains(PrintableSettings.PLACEHOLDER))) {
      System.err.println(
          "Passwords are never printed: replace each " + PrintableSettings.PLACEHOLDER + ".");
    }
    if (settings.initial().origin().equals(Profile.SAMPLE)) {
      System.err.println(
          "No database is set, so it will serve the sample. Add \"DB_URL\" to env for your own.");
    }
    UnreadRules.warning(settings).ifPresent(System.err::println);
    return 0;
  }

  private static Client client(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "claude-desktop" ->
          new Client(
              "mcpServers", false, "claude_desktop_config.json (Settings, Developer, Edit Config)");
      case "cursor" -> new Client("mcpServers", false, "~/.cursor/mcp.json");
      case "claude-code" -> new Client("mcpServers", true, ".mcp.json in your project");
      case "vscode" -> new Client("servers", true, ".vscode/mcp.json");
      default ->
          throw ToolException.invalid("setup takes claude-desktop, cursor, claude-code or vscode.");
    };
  }

  private static String pretty(Object value) {
    StringWriter text = new StringWriter();
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator(""));
    try (JsonGenerator json = Json.FACTORY.createGenerator(text)) {
      Json.write(
          json.setPrettyPrinter(layout.withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE)),
          value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
