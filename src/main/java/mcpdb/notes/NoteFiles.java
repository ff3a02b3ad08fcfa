package mcpdb.notes;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.file.Resources;
import mcpdb.domain.text.Texts;

/** Reads the notes that a setting names, and again whenever one of their files has changed. */
public final class NoteFiles {
  private static final int MOST_FILES = 10_000;
  private static final long MOST_MARKDOWN_BYTES = 20L << 20;
  private static final long MOST_MANIFEST_BYTES = 1L << 30;
  private static final Pattern MARKDOWN = Pattern.compile("(?i).*\\.(md|markdown|mdx)");

  private record Stamp(Path file, long bytes, FileTime modified) {}

  private record Read(List<Stamp> stamps, Notes notes) {}

  private final Map<Path, Read> remembered = new ConcurrentHashMap<>();

  /** The notes on the built-in sample. */
  public Notes sample() {
    String file = "sample_shop.md";
    return new Notes(MarkdownNotes.read(Resources.text(NoteFiles.class, file), file), List.of());
  }

  /** Never fails: what cannot be read is among the result's problems. */
  public Notes at(Path path) {
    try {
      List<Stamp> stamps = stamps(path);
      return remembered
          .compute(
              path,
              (same, old) ->
                  old != null && old.stamps().equals(stamps) && old.notes().problems().isEmpty()
                      ? old
                      : new Read(stamps, read(stamps)))
          .notes();
    } catch (IOException | ToolException e) {
      return new Notes(List.of(), List.of(problem(path.toString(), e)));
    }
  }

  private static List<Stamp> stamps(Path path) throws IOException {
    Path root = path.toRealPath();
    List<Stamp> stamps = new ArrayList<>();
    // A link is not followed, so that a cloned folder cannot lead to other files.
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            String name = String.valueOf(folder.getFileName());
            return !folder.equals(root) && (name.startsWith(".") || name.equals("node_modules"))
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = String.valueOf(file.getFileName());
            if (attributes.isRegularFile()
                && (file.equals(root)
                    || (MARKDOWN.matcher(name).matches() && !name.startsWith(".")))) {
              stamps.add(new Stamp(file, attributes.size(), attributes.lastModifiedTime()));
            }
            if (stamps.size() > MOST_FILES) {
              throw ToolException.invalid("it holds more than " + MOST_FILES + " Markdown files");
            }
            return FileVisitResult.CONTINUE;
          }
        });
    if (stamps.isEmpty()) {
      throw ToolException.invalid("it holds no Markdown file; for dbt, name manifest.json itself");
    }
    long most = isManifest(stamps.get(0).file()) ? MOST_MANIFEST_BYTES : MOST_MARKDOWN_BYTES;
    if (stamps.stream().mapToLong(Stamp::bytes).sum() > most) {
      throw ToolException.invalid("it is larger than " + Texts.bytes((double) most));
    }
    stamps.sort(comparing(Stamp::file));
    return stamps;
  }

  private static boolean isManifest(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
  }

  private static Notes read(List<Stamp> stamps) {
    List<Note> notes = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Stamp stamp : stamps) {
      String name = String.valueOf(stamp.file().getFileName());
      try {
        notes.addAll(
            isManifest(stamp.file())
                ? DbtManifest.read(stamp.file(), name)
                : MarkdownNotes.read(text(stamp.file()), name));
      } catch (IOException | ToolException e) {
        problems.add(problem(name, e));
      }
    }
    return new Notes(notes, problems);
  }

  private static String text(Path file) throws IOException {
    String text = Files.readString(file);
    if (text.indexOf(0) >= 0) {
      throw new CharacterCodingException();
    }
    return text;
  }

  private static String problem(String name, Exception cause) {
    return name
        + ": "
        + (cause instanceof ToolException
            ? cause.getMessage()
            : cause instanceof NoSuchFileException
                ? "there is no such file or folder"
                : cause instanceof CharacterCodingException
                    ? "it is not UTF-8 text; save it as UTF-8"
                    : cause instanceof JsonProcessingException
                        ? "it is not valid JSON"
                        : "it cannot be read (" + cause.getClass().getSimpleName() + ")");
  }
}
