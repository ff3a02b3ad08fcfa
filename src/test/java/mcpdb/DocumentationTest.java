package mcpdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.cli.Application;
import mcpdb.config.EnvironmentConfigLoader;
import mcpdb.domain.call.Limits;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.tool.ToolSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the reference true to the code. */
class DocumentationTest {
  private static final Pattern LITERAL =
      Pattern.compile("(?s)\"\"\".*?\"\"\"|\"(?:[^\"\\\\\n]++|\\\\.)*+\"");

  @TempDir Path folder;

  @Test
  void theToolReferenceListsEveryToolWithItsArguments() throws IOException {
    List<String> documented =
        Files.readAllLines(Path.of("docs/tools.md")).stream()
            .dropWhile(line -> !line.startsWith("| ---"))
            .skip(1)
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> line.split("\\|", -1))
            .map(cells -> (cells[1].strip() + ": " + cells[2].strip()).replace("`", ""))
            .toList();
    try (Application application =
        ApplicationFactory.create(Map.of(), Optional.empty(), Optional.empty())) {
      List<ToolSpec> specs = application.toolbox().specs();
      int firstScoped = specs.stream().map(ToolSpec::name).toList().indexOf("list_databases");
      assertThat(documented)
          .isEqualTo(
              IntStream.range(0, specs.size())
                  .mapToObj(i -> signature(specs.get(i), i >= firstScoped))
                  .toList());
    }
  }

  private static String signature(ToolSpec spec, boolean scoped) {
    String all =
        spec.name()
            + ": "
            + spec.parameters().stream()
                .map(parameter -> parameter.name() + (parameter.required() ? "" : "?"))
                .collect(joining(", "));
    assertThat(all.endsWith(", connection?, database?")).as(all).isEqualTo(scoped);
    return all.replace(", connection?, database?", "");
  }

  @Test
  void everySettingThatTheCodeReadsIsInTheExampleAndTheReference() throws IOException {
    Set<String> read =
        new TreeSet<>(List.of(ExportLimits.TIMEOUT_SETTING, ExportLimits.SIZE_SETTING));
    for (String file :
        List.of(
            "EnvironmentConfigLoader",
            "ProfileReader",
            "MaskReader",
            "TargetReader",
            "OtherVariables")) {
      read.addAll(
          names(
              Path.of("src/main/java/mcpdb/config", file + ".java"), "\"((?:DB|MYSQL)_[A-Z_]+)\""));
    }
    assertThat(read).containsExactlyInAnyOrderElementsOf(EnvironmentConfigLoader.NAMES);
    assertThat(names(Path.of(".env.example"), "(?m)^#(\\w+?)(?:_CACHE)?=")).isEqualTo(read);
    assertThat(names(Path.of("docs/configuration.md"), "`((?:DB|MYSQL)_[A-Z_]+)`")).isEqualTo(read);
  }

  private static Set<String> names(Path file, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  @Test
  void theExampleLoadsWithEveryLineSwitchedOnAndShowsTheDefaults() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve(".env"),
            Files.readString(Path.of(".env.example")).replaceAll("(?m)^#(?=\\w)", ""));
    try (Application application =
        ApplicationFactory.create(Map.of(), Optional.of(file), Optional.empty())) {
      assertThat(application.settings().profiles())
          .hasSize(3)
          .allSatisfy(profile -> assertThat(profile.problem()).isEmpty());
      assertThat(application.settings().limits()).isEqualTo(Limits.DEFAULT);
    }
  }

  @Test
  void everyMessageThatTroubleshootingQuotesIsInTheSource() throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : files("src/main/java", ".java")) {
      // Only string literals count, with those that the formatter has split joined again.
      LITERAL
          .matcher(Files.readString(file).replaceAll("\"\\s*\\+\\s*\"", ""))
          .results()
          .forEach(literal -> text.append(literal.group()));
      text.append('\0');
    }
    List<String> sources = List.of(text.toString().split("\0"));
    Set<String> messages = names(Path.of("docs/troubleshooting.md"), "(?m)^\\| `([^`]+)` \\|");
    assertThat(messages).hasSizeGreaterThan(40);
    assertThat(messages)
        .filteredOn(
            message ->
                sources.stream()
                    .noneMatch(
                        source ->
                            Stream.of(message.split("…"))
                                .map(String::strip)
                                .allMatch(source::contains)))
        .as("messages whose parts no single class holds")
        .isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeadingThatExist() throws IOException {
    List<Path> pages = new ArrayList<>(files("docs", ".md"));
    pages.addAll(List.of(Path.of("README.md"), Path.of("CHANGELOG.md")));
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (String link : names(page, "]\\((?!https?:)([^)\\s]+)\\)")) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
          broken.add(page + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(
            names(Path.of("README.md"), "(?m)^\\| \\[[^]]+]\\((docs/[^)]+)\\)").stream()
                .map(Path::of))
        .containsExactlyInAnyOrderElementsOf(files("docs", ".md"));
  }

  /** The anchors that GitHub gives the headings outside code blocks. */
  private static List<String> anchors(Path page) throws IOException {
    return Files.readString(page)
        .replaceAll("(?ms)^ *(`{3,}).*?^ *\\1$", "")
        .lines()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }

  private static List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(folder))) {
      return all.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
