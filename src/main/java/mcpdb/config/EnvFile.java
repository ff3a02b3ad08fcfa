package mcpdb.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;

/**
 * Reads a {@code .env} file. Values are URLs and passwords, so nothing in them is expanded, and
 * {@code #} starts a comment only after white space.
 */
public final class EnvFile {
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?m)^[ \\t]*+(?:(?:export|set)[ \\t]++)?([\\w.-]++)[ \\t]*+=(?:[ \\t]*+(?:'([^']*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\")[ \\t]*+(?:#.*)?$|(.*))");

  private static final Pattern STRAY_SETTING =
      Pattern.compile(
          "(?m)^[ \\t]*+(?:export[ \\t]++)?((?:DB|MYSQL)_\\w++|DATABASE_URL\\b)(?![ \\t]*+=)");

  /** The next line that is not blank or a comment, if it assigns nothing. */
  private static final Pattern RUN_ON = Pattern.compile("(?m)(?:\\s++|#.*+)*+[^=\\r\\n]++$");

  private EnvFile() {}

  /** Whether the file can be read and sets any rules. */
  public static boolean holdsRules(Path file) {
    Variables variables = readable(file);
    return variables.names().stream().filter(variables::has).anyMatch(MaskReader::holdsRules);
  }

  /** Whether the file can be read and names a connection. */
  static boolean namesConnection(Path file) {
    return ProfileReader.namesConnection(readable(file));
  }

  private static Variables readable(Path file) {
    try {
      return new Variables(read(file));
    } catch (ToolException e) {
      return new Variables(Map.of());
    }
  }

  static Map<String, String> read(Path file) {
    try {
      return parse(Files.readString(file), file);
    } catch (CharacterCodingException e) {
      throw ToolException.invalid(file + " is not UTF-8 text. Save it as UTF-8.");
    } catch (NoSuchFileException e) {
      throw ToolException.invalid("there is no settings file at " + file + ".");
    } catch (IOException e) {
      throw ToolException.invalid(file + " cannot be read (" + e.getClass().getSimpleName() + ").");
    }
  }

  private static Map<String, String> parse(String content, Path file) {
    String text = content.replace("\uFEFF", "").replace("\r\n", "\n");
    Matcher stray = STRAY_SETTING.matcher(text);
    if (stray.find()) {
      throw ToolException.invalid(stray.group(1) + " in " + file + " is not followed by =.");
    }
    Map<String, String> values = new LinkedHashMap<>();
    Matcher line = ASSIGNMENT.matcher(text);
    while (line.find()) {
      String name = line.group(1);
      String earlier = values.get(name);
      if (line.group(2) != null) {
        values.put(name, line.group(2));
      } else if (line.group(3) != null) {
        values.put(name, line.group(3).replaceAll("\\\\([\"\\\\])", "$1"));
      } else {
        String value = line.group(4).replaceFirst("[ \\t]#.*", "").strip();
        if (name.matches("(DB|MYSQL)_.*|DATABASE_URL|PG[A-Z]+") && value.matches("[\"'“‘].*")) {
          throw ToolException.invalid(
              "the quotes around "
                  + name
                  + " in "
                  + file
                  + " do not match. Use one pair of straight quotes.");
        }
        values.put(name, value);
      }
      if (MaskReader.holdsRules(name)) {
        // Dropping a line, as for other settings, would show what it was to protect.
        if (RUN_ON.matcher(text).region(line.end(), text.length()).lookingAt()) {
          throw ToolException.invalid(
              name
                  + " in "
                  + file
                  + " is followed by a line that is no setting. Put one pair of quotes around rules that take several lines.");
        }
        if (earlier != null) {
          values.put(name, earlier + "," + values.get(name));
        }
      }
    }
    return values;
  }
}
