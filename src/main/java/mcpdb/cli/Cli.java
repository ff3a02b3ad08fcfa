package mcpdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.UserPaths;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** Reads the command line and runs one command. */
public record Cli(
    Wiring wiring,
    String version,
    Map<String, String> environment,
    InputStream in,
    OutputStream out) {
  /** Wires the application from an environment and a settings file. */
  public interface Wiring {
    Application create(
        Map<String, String> environment, Optional<Path> envFile, Optional<Path> fallbackFile);
  }

  private static final int USAGE_ERROR = 2;

  private static final String HELP =
      """
      Usage: java -jar mcp-db-server.jar [--env-file PATH] [COMMAND]

        (no command)                 Serve MCP on stdio.
        call TOOL [name=value ...]   Make one tool call and print the reply. Exit status 1 on failure.
        demo                         Take a short tour of the built-in sample.
        doctor [--strict]            Try every profile; report version, TLS, excess rights and what each
                                     rule matches. Exit status 1 if one is unusable or a rule matches
                                     nothing; with --strict, 3 if one can write or read credentials.
        setup [CLIENT]               Print the entry for claude-desktop, cursor, claude-code or vscode.
        viewer --dir DIR [--port N]  Show a folder of call logs in the browser.
        --help, --version

      Set DB_URL to your database, as in postgres://user:password@host/shop. Without it the built-in
      sample is active. All settings are in .env.example.""";

  /** Returns the exit status. */
  public int run(String... arguments) {
    try {
      return arguments.length == 0
          ? ServeCommand.run(start(Optional.empty()), wiring, in, out)
          : new Parsed(arguments).run();
    } catch (ToolException e) {
      System.err.println(e.reply());
      return USAGE_ERROR;
    }
  }

  /** The application stops with the process, on a signal too. */
  private Application start(Optional<Path> envFile) {
    Map<String, String> variables = new HashMap<>(environment);
    // The engines' own clients fall back on the account's home folder too.
    variables.putIfAbsent("HOME", UserPaths.home().toString());
    Application application =
        wiring.create(variables, envFile, Optional.of(UserPaths.resolve(".env")));
    application.settings().unused().values().forEach(why -> System.err.println("WARNING: " + why));
    Runtime.getRuntime().addShutdownHook(new Thread(application::close));
    return application;
  }

  private static int port(String text) {
    if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
      throw ToolException.invalid("--port takes a number up to 65535.");
    }
    return Integer.parseInt(text);
  }

  /** A class of its own, so that plain serving never loads the parser. */
  private final class Parsed {
    private final CommandLine line;
    private final PrintStream text = new PrintStream(out, true, UTF_8);

    Parsed(String[] arguments) {
      Options options =
          new Options()
              .addOption("h", "help", false, "")
              .addOption("V", "version", false, "")
              .addOption(null, "env-file", true, "")
              .addOption(null, "strict", false, "")
              .addOption(null, "dir", true, "")
              .addOption(null, "port", true, "");
      try {
        line =
            DefaultParser.builder().setAllowPartialMatching(false).get().parse(options, arguments);
      } catch (ParseException e) {
        throw ToolException.invalid(
            String.valueOf(e.getMessage()).replaceFirst("=.*", "") + ". See --help.");
      }
    }

    int run() {
      if (line.hasOption("help") || line.hasOption("version")) {
        text.println(line.hasOption("help") ? HELP : "mcp-db-server " + version);
        return 0;
      }
      Optional<Path> envFile =
          Optional.ofNullable(line.getOptionValue("env-file")).map(UserPaths::resolve);
      List<String> words = line.getArgList();
      if (words.isEmpty()) {
        return ServeCommand.run(start(envFile), wiring, in, out);
      }
      List<String> rest = words.subList(1, words.size());
      return switch (words.get(0)) {
        case "call" -> CallCommand.run(start(envFile).toolbox(), rest, text);
        case "demo" ->
            DemoCommand.run(wiring.create(Map.of(), Optional.empty(), Optional.empty()), text);
        case "doctor" -> DoctorCommand.run(start(envFile), line.hasOption("strict"), text);
        case "setup" -> SetupCommand.run(start(envFile), rest, environment, text);
        case "viewer" ->
            ViewerCommand.run(
                start(envFile).settings().log(),
                Optional.ofNullable(line.getOptionValue("dir")).map(UserPaths::resolve),
                Optional.ofNullable(line.getOptionValue("port")).map(Cli::port),
                text);
        default ->
            throw ToolException.invalid(
                "the commands are call, demo, doctor, setup and viewer. A URL goes in DB_URL. See --help.");
      };
    }
  }
}
