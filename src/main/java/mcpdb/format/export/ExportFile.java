package mcpdb.format.export;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;

/** A name in the export folder that is safe to write, and that nothing had when it was checked. */
record ExportFile(Path folder, String name, FileFormat format) {
  /** File systems allow 255 bytes. */
  private static final int MAX_NAME_BYTES = 200;

  /**
   * What leaves the folder, hides a file or disguises its name, or is a device or stream on
   * Windows.
   */
  private static final Pattern UNSAFE =
      Pattern.compile(
          "(?i)[/\\\\:*?\"<>|\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]|^[-.~]|^(?:con|prn|aux|nul|com\\d|lpt\\d) *\\.");

  static ExportFile of(Path folder, String name) {
    if (Texts.utf8Length(name) > MAX_NAME_BYTES || UNSAFE.matcher(name).find()) {
      throw ToolException.invalid(
          "save_as takes a plain file name such as orders.csv, which is saved in "
              + folder
              + ". It has at most "
              + MAX_NAME_BYTES
              + " bytes, no folder, no control character and none of :*?\"<>|, does not start with . - or ~, and is no device such as nul.");
    }
    FileFormat format =
        Arrays.stream(FileFormat.values())
            .filter(each -> name.toLowerCase(Locale.ROOT).endsWith(each.extension()))
            .findAny()
            .orElseThrow(() -> ToolException.invalid("save_as must end in .csv, .jsonl or .xlsx."));
    ExportFile file = new ExportFile(folder, name, format);
    try {
      if (file.exists(name)) {
        throw file.taken();
      }
    } catch (InvalidPathException e) {
      throw ToolException.invalid(
          "this server's locale cannot spell that file name. Use ASCII letters, or start the server with LC_ALL=C.UTF-8.");
    }
    return file;
  }

  Path path() {
    return folder.resolve(name);
  }

  private boolean exists(String other) {
    return Files.exists(folder.resolve(other), LinkOption.NOFOLLOW_LINKS);
  }

  ToolException taken() {
    int dot = name.lastIndexOf('.');
    String free =
        IntStream.iterate(2, n -> n + 1)
            .mapToObj(n -> name.substring(0, dot) + "-" + n + name.substring(dot))
            .filter(other -> !exists(other))
            .findFirst()
            .orElseThrow();
    return ToolException.refused(
        path()
            + " exists, and an export never replaces a file. Use another name, such as "
            + free
            + ".");
  }

  ToolException unwritable(IOException cause) {
    String reason =
        cause instanceof AccessDeniedException
            ? "permission denied"
            : cause instanceof FileAlreadyExistsException
                ? "it is not a folder"
                : cause instanceof NoSuchFileException
                    ? "it is gone, or cannot be made"
                    : cause instanceof FileSystemException named
                        ? named.getReason()
                        : cause.getMessage();
    return ToolException.failed("cannot write in " + folder + " (DB_EXPORT_DIR): " + reason + ".");
  }
}
