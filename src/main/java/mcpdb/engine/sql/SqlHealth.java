package mcpdb.engine.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.validation.sql.SqlSyntax;

/**
 * The health of one SQL engine: its {@link Check}s, its {@link Rules}, and what only code can tell.
 */
public interface SqlHealth extends Diagnostics {
  /** The subject of the checks whose rows, a name and a value each, the rules are applied to. */
  String FIGURES = "settings and counters";

  SqlReader reader();

  Optional<Rules> rules();

  /** What to do about a failure, if it is that of a missing right or feature; otherwise empty. */
  String remedy(String right, String failure);

  /**
   * On an engine that takes one statement in a round trip: the expression that gives a row of this
   * query as a JSON object.
   */
  default Optional<String> asJson(String query) {
    return Optional.empty();
  }

  /** What the rows of a check say. */
  default Observed<?> interpret(Lease lease, Check check, List<Row> rows, CheckBatch batch) {
    return HealthRows.observe(rows);
  }

  /** The finding with a next step that works on this server. */
  default Finding fitted(Finding finding, Row facts) {
    return finding;
  }

  /** Adds the checks that are no queries. */
  default void addOwn(HealthChecks checks, Row facts, Deferred<CheckBatch> batch) {}

  /**
   * Besides the facts, a check may use {@code ${ids}} and {@code ${by_id}} for the wanted
   * statements, {@code ${seconds}} for the window, {@code ${most}} for how many statements to give,
   * and {@code ${figures}} for the names in the rules.
   */
  @Override
  default List<Checked> examine(Lease lease, Examination wanted) {
    SqlResources resources = reader().resources(lease);
    Row facts =
        reader().rows(lease, resources.get("health/facts")).stream()
            .findFirst()
            .orElse(Row.of(Map.of()));
    Map<String, String> marks =
        Map.of(
            "ids",
            literals(wanted.ids()),
            "by_id",
            wanted.ids().isEmpty() ? "0" : "1",
            "seconds",
            String.valueOf(wanted.seconds()),
            "most",
            wanted.seconds() > 0 ? "20000" : "40",
            "figures",
            literals(rules().map(Rules::names).orElse(List.of())));
    UnaryOperator<String> fill =
        sql ->
            Pattern.compile("\\$\\{(\\w+)}")
                .matcher(sql)
                .replaceAll(
                    mark ->
                        Matcher.quoteReplacement(
                            marks.getOrDefault(mark.group(1), facts.text(mark.group(1)))));
    List<Check> due =
        Check.of(resources).stream()
            .filter(
                check ->
                    check.applies(facts) && !Collections.disjoint(check.topics(), wanted.topics()))
            .toList();
    HealthChecks checks =
        new HealthChecks(lease, wanted, failure -> remedy("", failure.getMessage()));
    Deferred<CheckBatch> batch = checks.read(own -> new CheckBatch(this, own, facts, due, fill));
    List<Deferred<?>> followUps = new ArrayList<>();
    for (Check check : due) {
      if (check.subject().equals(FIGURES)) {
        checks.add(
            rules().orElseThrow(),
            FIGURES,
            batch,
            failure -> remedy(check.right(), failure.getMessage()),
            read -> List.of(HealthRows.figures(read.rows(check))));
        continue;
      }
      Deferred<Observed<?>> observed =
          checks.read(own -> interpret(own, check, batch.get().rows(check), batch.get()));
      followUps.add(observed);
      check
          .topics()
          .forEach(
              topic ->
                  checks.add(
                      topic,
                      check.subject(),
                      batch,
                      failure -> remedy(check.right(), failure.getMessage()),
                      read -> observed.get()));
    }
    addOwn(checks, facts, batch);
    reader().share(lease, checks.reads());
    if (!followUps.isEmpty()) {
      batch.make();
      reader().share(lease, followUps);
    }
    return checks.run().stream()
        .map(check -> check.withFindings(finding -> fitted(finding, facts)))
        .toList();
  }

  private static String literals(List<String> words) {
    return words.stream().collect(joining("', '", "'", "'"));
  }

  @Override
  default String dropIndex(TableName table, String index) {
    SqlSyntax syntax = reader().dialect().syntax();
    return "DROP INDEX " + syntax.quote(index) + " ON " + table.render(syntax::quote) + ";";
  }
}
