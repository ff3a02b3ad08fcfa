package mcpdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.cli.Application;
import mcpdb.config.EnvironmentConfigLoader;
import mcpdb.domain.call.Limits;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.tool.ToolSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the reference true to the code. */
class DocumentationTest {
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
}
