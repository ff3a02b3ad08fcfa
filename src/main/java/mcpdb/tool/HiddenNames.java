package mcpdb.tool;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;

/** Takes the names of hidden tables out of text that an engine or an advisor wrote. */
public final class HiddenNames {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\d_$]++(?:[.:-][\\p{L}\\d_$]++)*+");

  private HiddenNames() {}

  /**
   * Also inside the names of their indexes and sequences. A name that is in {@code known} stays.
   */
  public static String blank(String text, Masks masks, String known) {
    return masks.hidden().isEmpty()
        ? text
        : NAME.matcher(text)
            .replaceAll(
                name ->
                    isHidden(name.group(), masks) && !known.contains(name.group())
                        ? "(hidden)"
                        : Matcher.quoteReplacement(name.group()));
  }

  private static boolean isHidden(String name, Masks masks) {
    int dot = name.lastIndexOf('.');
    TableName table =
        new TableName(dot < 0 ? "-" : name.substring(0, dot), name.substring(dot + 1));
    return masks.hides(new TableName("-", name))
        || IntStream.rangeClosed(1, table.name().length())
            .anyMatch(
                end ->
                    (end == table.name().length() || table.name().charAt(end) == '_')
                        && masks.hides(
                            new TableName(table.schema(), table.name().substring(0, end))));
  }
}
