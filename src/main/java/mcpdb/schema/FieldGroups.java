package mcpdb.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.text.Texts;

/**
 * Folds the many like fields of an object that is used as a map, such as {@code labels.*}, into one
 * line.
 */
final class FieldGroups {
  /** An object with more members than this is taken for a map. */
  private static final int MOST_MEMBERS = 50;

  private static final int LEAST_FOLDED = 10;
  private static final int NAMES_SHOWN = 12;

  /**
   * The fields that differ only in one member's name. An empty parent marks a field that stands
   * alone.
   */
  private record Group(String parent, String rest, String type) {}

  private FieldGroups() {}

  static List<String> lines(
      List<Column> fields, Function<Column, String> line, Function<Column, String> type) {
    Map<String, Set<String>> members = new HashMap<>();
    fields.forEach(
        field ->
            parents(field.name())
                .forEach(
                    parent ->
                        members
                            .computeIfAbsent(parent, key -> new HashSet<>())
                            .add(member(field, parent))));
    Function<Column, Group> group =
        field ->
            parents(field.name())
                .filter(
                    parent ->
                        field.comment().isEmpty()
                            && members.getOrDefault(parent, Set.of()).size() > MOST_MEMBERS)
                .findFirst()
                .map(
                    parent ->
                        new Group(
                            parent,
                            field
                                .name()
                                .substring(parent.length() + member(field, parent).length()),
                            type.apply(field).replaceFirst(" in <?[\\d.]+%$", "")))
                .orElse(new Group("", field.name(), ""));
    List<String> lines = new ArrayList<>();
    fields.stream()
        .collect(Collectors.groupingBy(group, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (key, like) -> {
              if (like.size() < LEAST_FOLDED) {
                like.stream().map(line).forEach(lines::add);
              } else {
                lines.add(
                    "  "
                        + key.parent()
                        + "*"
                        + key.rest()
                        + " "
                        + key.type()
                        + " -- * is "
                        + Texts.some(
                            like.stream().map(field -> member(field, key.parent())).toList(),
                            NAMES_SHOWN)
                        + (like.size() > NAMES_SHOWN ? ": see search_schema" : ""));
              }
            });
    return lines;
  }

  /** Each with its closing dot, the outermost first. */
  private static Stream<String> parents(String path) {
    return IntStream.range(0, path.length())
        .filter(i -> path.charAt(i) == '.')
        .mapToObj(i -> path.substring(0, i + 1));
  }

  private static String member(Column field, String parent) {
    return field.name().substring(parent.length()).split("\\.", 2)[0];
  }
}
