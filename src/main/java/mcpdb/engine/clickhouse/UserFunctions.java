package mcpdb.engine.clickhouse;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;

/**
 * Refuses user-defined functions that run a program, and SQL ones whose body would be refused.
 * Reading the catalog takes ten times as long as a small query, so it is skipped when every name is
 * known from it to be the server's own.
 */
final class UserFunctions {
  private static final Pattern COMBINATORS =
      Pattern.compile(
          "(if|array|map|simplestate|state|merge|foreach|distinct|ordefault|ornull|resample|argmin|argmax)$");
  private static final Set<String> NOT_CALLS =
      Set.copyOf(
          SqlSyntax.words(
              "over filter exists numbers values nullable decimal datetime datetime64 lowcardinality fixedstring"));

  /** Lower-case names. */
  private record Known(Set<String> builtIn, Set<String> aggregates, Set<String> defined) {
    boolean isBuiltIn(String name) {
      return !defined.contains(name)
          && (builtIn.contains(name)
              || NOT_CALLS.contains(name)
              || ClickhouseSyntax.KEYWORDS.contains(name)
              || isAggregate(name));
    }

    private boolean isAggregate(String name) {
      String stem = name;
      while (!aggregates.contains(stem)) {
        Matcher suffix = COMBINATORS.matcher(stem);
        if (stem.length() > 100 || !suffix.find()) {
          return false;
        }
        stem = stem.substring(0, suffix.start());
      }
      return true;
    }
  }

  private final String query;
  private final ReadOnlyQueryValidator validator;
  private volatile @Nullable Known known;

  UserFunctions(String query, ReadOnlyQueryValidator validator) {
    this.query = query;
    this.validator = validator;
  }

  List<Read> checks(Set<FunctionUse> uses) {
    Known last = known;
    return uses.stream().allMatch(use -> last != null && last.isBuiltIn(name(use)))
        ? List.of()
        : List.of(Read.catalog(query, List.of(), rows -> check(uses, rows.toList())));
  }

  private void check(Set<FunctionUse> uses, Iterable<Row> rows) {
    Set<String> builtIn = new HashSet<>();
    Set<String> aggregates = new HashSet<>();
    Map<String, List<Row>> defined = new HashMap<>();
    for (Row row : rows) {
      String name = row.text("name").toLowerCase(Locale.ROOT);
      if (row.text("origin").equals("System")) {
        (row.flag("is_aggregate") ? aggregates : builtIn).add(name);
      } else {
        defined.computeIfAbsent(name, key -> new ArrayList<>()).add(row);
      }
    }
    known = new Known(builtIn, aggregates, Set.copyOf(defined.keySet()));
    Deque<FunctionUse> open = new ArrayDeque<>(uses);
    while (!open.isEmpty()) {
      for (Row function : requireNonNullElse(defined.remove(name(open.pop())), List.<Row>of())) {
        open.addAll(callsOf(function));
      }
    }
  }

  private Set<FunctionUse> callsOf(Row function) {
    String name = function.text("name");
    if (!function.text("origin").equals("SQLUserDefined")) {
      throw FunctionUse.refusal(name, "runs a program on the server");
    }
    try {
      return validator
          .validate(
              function
                  .text("create_query")
                  .replaceFirst("^CREATE (OR REPLACE )?FUNCTION", "SELECT"))
          .get(0)
          .functions();
    } catch (ToolException e) {
      throw FunctionUse.refusal(
          name, "has a body that is refused (" + e.getMessage().split("\\. ", 2)[0] + ")");
    }
  }

  private static String name(FunctionUse use) {
    return use.name().toLowerCase(Locale.ROOT);
  }
}
