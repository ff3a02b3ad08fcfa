package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.UserPaths;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The policy decides on text alone, so none of these names is ever looked up. */
class ConnectPolicyTest {
  @TempDir Path folder;

  private boolean allows(String url, Path workingFolder, String... allowed) {
    Profile configured =
        new Profile(
            "prod",
            "DB_URL_PROD",
            "",
            Limits.DEFAULT,
            Urls.target("postgres://db.example/shop"),
            "");
    try {
      new ConnectPolicy(List.of(allowed), List.of(configured), workingFolder)
          .check(Urls.target(url));
      return true;
    } catch (ToolException e) {
      assertThat(e.reply()).startsWith("Refused").contains("DB_CONNECT_ALLOW");
      return false;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "localhost||true",
        "127.0.0.2||true",
        "[::1]||true",
        "DB.example:6543||true",
        "other.example||false",
        "127.0.0.1.example||false",
        "localhost,other.example||false",
        "a.corp.example|*.corp.example|true",
        "corp.example.test|*.corp.example|false",
        "192.0.2.7|192.0.2.*|true",
        "192.0.2.example|192.0.2.*|false",
        "other.example|*|true",
        "localhost|none|false"
      })
  void hostsAreLoopbackConfiguredOrListed(String host, String allowed, boolean expected) {
    assertThat(
            allows(
                "postgres://" + host + "/db",
                folder,
                allowed == null ? new String[0] : new String[] {allowed}))
        .isEqualTo(expected);
  }

  @Test
  void filesAreUnderTheWorkingFolderOrAListedOneWithLinksFollowed() throws IOException {
    Path project = Files.createDirectory(folder.resolve("project"));
    Path outside = Files.createFile(folder.resolve("outside.db"));
    Files.createSymbolicLink(project.resolve("link.db"), outside);
    assertThat(allows("sqlite://" + project + "/a.db", project)).isTrue();
    assertThat(List.of("/link.db", "/../outside.db", "2/a.db"))
        .noneMatch(path -> allows("sqlite://" + project + path, project));
    assertThat(allows("sqlite://" + outside, project, folder.toString())).isTrue();
    assertThat(List.of(UserPaths.home(), Path.of("/")))
        .noneMatch(working -> allows("sqlite://~/a.db", working));
  }
}
