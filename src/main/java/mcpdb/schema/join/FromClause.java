package mcpdb.schema.join;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.ArraySyntax;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/**
 * Joins as {@code FROM … JOIN … ON …}.
 *
 * @param arrays empty on an engine without arrays
 */
public record FromClause(
    UnaryOperator<String> quote, UnaryOperator<String> literal, Optional<ArraySyntax> arrays)
    implements JoinSyntax {
  @Override
  public boolean canWrite(Link link) {
    return !link.isArray() || arrays.isPresent();
  }

  @Override
  public String arrayCaution() {
    return arrays.orElseThrow().caution();
  }

  @Override
  public List<String> clause(Table first, List<Step> steps) {
    Set<String> taken = new HashSet<>();
    Map<TableName, String> aliases = new HashMap<>(Map.of(first.name(), alias(first, taken)));
    List<String> lines =
        new ArrayList<>(
            List.of("FROM " + first.name().render(quote) + " " + aliases.get(first.name())));
    for (Step step : steps) {
      String present = requireNonNull(aliases.get(step.present().name()));
      String added = alias(step.added(), taken);
      aliases.putIfAbsent(step.added().name(), added);
      lines.add(
          "JOIN "
              + step.added().name().render(quote)
              + " "
              + added
              + " ON "
              + (step.toParent()
                  ? condition(step, present, added)
                  : condition(step, added, present)));
    }
    return lines;
  }

  private String condition(Step step, String child, String parent) {
    Link link = step.link();
    String keys =
        IntStream.range(0, link.columns().size())
            .mapToObj(
                i ->
                    (link.isArray() && i == link.columns().size() - 1
                            ? arrays.orElseThrow().holds()
                            : "%s = %s")
                        .formatted(
                            child + "." + quote.apply(link.columns().get(i)), key(link, i, parent)))
            .collect(joining(" AND "));
    String kinds = step.kinds().stream().map(literal).collect(joining(", "));
    return kinds.isEmpty()
        ? keys
        : keys
            + " AND "
            + child
            + "."
            + quote.apply(link.typeColumn())
            + (step.kinds().size() == 1 ? " = " + kinds : " IN (" + kinds + ")");
  }

  /**
   * One of the parent's columns, as text if the child keeps it so. Every engine has this form of
   * the cast.
   */
  public String key(Link link, int place, String alias) {
    String column = alias + "." + quote.apply(link.parentColumns().get(place));
    return place == link.columns().size() - 1 && link.needsConversion()
        ? "CONCAT(" + column + ", '')"
        : column;
  }

  /** One letter and perhaps a number, which no dialect reserves. */
  private static String alias(Table table, Set<String> taken) {
    String name = table.name().name().toLowerCase(Locale.ROOT);
    String letter = name.matches("(?s)[a-z].*") ? name.substring(0, 1) : "t";
    String alias = letter;
    for (int n = 2; !taken.add(alias); n++) {
      alias = letter + n;
    }
    return alias;
  }

  @Override
  public String comment(String text) {
    return "-- " + text;
  }

  @Override
  public String keepUnmatched(String tables) {
    return "LEFT JOIN " + tables;
  }
}
