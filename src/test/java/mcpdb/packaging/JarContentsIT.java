package mcpdb.packaging;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import mcpdb.testing.Jar;
import org.junit.jupiter.api.Test;

/** What merging the libraries into one jar must keep. */
class JarContentsIT {
  private static final Pattern LISTED =
      Pattern.compile("(?m)^\\s*\\((.+?)\\) .*\\(([\\w.-]+):([\\w.-]+):([\\w.-]+) - ");
  private static final Pattern LEGAL_TEXT =
      Pattern.compile("(?i).*(licen[cs]e|notice|copying)[^/]*(?<!\\.class)");
  private static final Pattern SEARCH_CLASS =
      Pattern.compile("(?:co/elastic|org/opensearch)/[\\w/$]+");

  @Test
  void everyClassComesFromALibraryThatIsListedWithItsLicence() throws IOException {
    try (ZipFile jar = new ZipFile(Jar.PATH.toFile())) {
      Set<String> unlisted =
          names(jar, name -> name.endsWith(".class") && !name.startsWith("mcpdb/"));
      assertThat(unlisted).isNotEmpty();
      for (Path path : listed(jar).values()) {
        try (ZipFile library = new ZipFile(path.toFile())) {
          library.stream().map(ZipEntry::getName).forEach(unlisted::remove);
        }
      }
      assertThat(unlisted).isEmpty();
    }
  }

  @Test
  void everyLibraryKeepsItsLicencesAndNotices() throws IOException {
    try (ZipFile jar = new ZipFile(Jar.PATH.toFile())) {
      for (Map.Entry<String, Path> each : listed(jar).entrySet()) {
        try (ZipFile library = new ZipFile(each.getValue().toFile())) {
          for (String name : names(library, LEGAL_TEXT.asMatchPredicate())) {
            assertThat(read(jar, "META-INF/licenses/" + each.getKey() + "/" + name))
                .isEqualTo(read(library, name));
          }
        }
      }
      assertThat(read(jar, "META-INF/licenses/mysql-connector-j/LICENSE"))
          .contains("Universal FOSS Exception");
      assertThat(read(jar, "META-INF/LICENSE")).isEqualTo(Files.readString(Path.of("LICENSE")));
    }
  }

  /** Most of the two search clients is left out, which an upgrade of either could make unsafe. */
  @Test
  void noSearchClassThatTheServerCanReachIsLeftOut() throws IOException {
    try (ZipFile jar = new ZipFile(Jar.PATH.toFile())) {
      Set<String> seen = names(jar, name -> name.startsWith("mcpdb/") && name.endsWith(".class"));
      Deque<String> unread = new ArrayDeque<>(seen);
      while (!unread.isEmpty()) {
        SEARCH_CLASS
            .matcher(read(jar, unread.pop()))
            .results()
            .map(match -> match.group() + ".class")
            .filter(name -> ClassLoader.getSystemResource(name) != null)
            .filter(seen::add)
            .forEach(unread::add);
      }
      assertThat(seen).contains("org/opensearch/client/opensearch/_types/ErrorCause.class");
    }
  }

  /** Each listed library's own jar, by its name. */
  private static Map<String, Path> listed(ZipFile jar) throws IOException {
    Map<String, Path> libraries = new HashMap<>();
    for (MatchResult line :
        LISTED.matcher(read(jar, "META-INF/THIRD-PARTY.txt")).results().toList()) {
      assertThat(line.group(1)).as(line.group()).doesNotContainIgnoringCase("unknown");
      Path folder = Path.of(line.group(2).replace('.', '/'), line.group(3), line.group(4));
      libraries.put(
          line.group(3),
          Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
              .map(Path::of)
              .filter(path -> path.resolveSibling("").endsWith(folder))
              .findFirst()
              .orElseThrow(() -> new AssertionError(folder + " is no dependency")));
    }
    return libraries;
  }

  private static Set<String> names(ZipFile zip, Predicate<String> wanted) {
    return zip.stream().map(ZipEntry::getName).filter(wanted).collect(toCollection(HashSet::new));
  }

  private static String read(ZipFile zip, String name) throws IOException {
    assertThat(zip.getEntry(name)).as(name).isNotNull();
    return new String(
        zip.getInputStream(zip.getEntry(name)).readAllBytes(), StandardCharsets.ISO_8859_1);
  }
}
