package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.mysql.MysqlSyntax;
import mcpdb.engine.postgres.PostgresSyntax;
import org.junit.jupiter.api.Test;

class ReachAnalysisTest {
  private static final SqlSyntax SYNTAX = PostgresSyntax.SYNTAX;

  private final Map<String, Definition> catalog = new HashMap<>();
  private final AtomicLong nanos = new AtomicLong();
  private ReachAnalysis analysis = allowing();
  private int lookups;

  private ReachAnalysis allowing(String... globs) {
    return new ReachAnalysis(SYNTAX, Set.of(globs), nanos::get);
  }

  private static TableName name(String name) {
    return new TableName("shop", name);
  }

  private void define(String kind, String name, String body) {
    catalog.put(name, new Definition(kind, name(name), Optional.of(body), "", false, ""));
  }

  private Reach reach(String sql) {

    return analysis.of(
        new Mentions(sql, SYNTAX.tokens(sql), SYNTAX, "").all(),
        mentions -> {
          lookups++;
          return mentions.stream()
              .collect(
                  Collectors.toMap(
                      mention -> mention,
                      mention -> Stream.ofNullable(catalog.get(mention.name())).toList()));
        });
  }

  private void assertRefused(String sql, String finding) {
    assertThatThrownBy(() -> reach(sql))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(finding);
  }

  @Test
  void aRefusalNamesTheChain() {
    define("view", "a", "select * from t, b");
    define("view", "b", "select f()");
    define("function", "f", "select nextval('s')");
    assertRefused(
        "table a",
        "the view shop.a → view shop.b → function shop.f → function nextval changes a sequence");
  }

  @Test
  void aCycleEndsAndHidesNothing() {
    define("function", "f", "select g()");
    define("function", "g", "select f(), g()");
    assertThat(reach("select f()").functions()).containsExactly(name("f"), name("g"));
    define("function", "g", "select f(), h()");
    define("function", "h", "delete from t");
    analysis = allowing();
    assertRefused("select f()", "shop.g → function shop.h changes data");
  }

  @Test
  void eachLevelCostsOneLookup() {
    define("view", "a", "select 1 from t, u");
    define("view", "b", "select 1 from w");
    reach("select 1 from a, b, c");
    assertThat(lookups).isEqualTo(2);
  }

  @Test
  void aPassIsRememberedForAMinuteAndNoLonger() {
    define("function", "f", "select 1");
    reach("select f()");
    define("function", "f", "delete from t");
    nanos.addAndGet(TimeUnit.SECONDS.toNanos(59));
    reach("select f()");
    assertThat(lookups).isOne();
    nanos.addAndGet(TimeUnit.SECONDS.toNanos(1));
    assertRefused("select f()", "changes data");
  }

  @Test
  void aMendedFunctionRunsAtOnce() {
    define("view", "v", "select f()");
    define("function", "f", "delete from t");
    assertRefused("table v", "changes data");
    define("function", "f", "select 1");
    assertThat(reach("table v").functions()).containsExactly(name("f"));
  }

  @Test
  void onlyNamesNeverSeenWithADefinitionAreLeftToTheGate() {
    Mention table = Mention.of(Mention.Kind.TABLE, "", "t");
    Set<Mention> both = Set.of(table, Mention.of(Mention.Kind.TABLE, "", "v"));
    define("view", "v", "select 1");
    assertThat(analysis.presumablyPlain(both)).isEqualTo(both);
    reach("select 1 from t, v");
    assertThat(analysis.presumablyPlain(both)).isEmpty();
    nanos.addAndGet(TimeUnit.MINUTES.toNanos(1));
    assertThat(analysis.presumablyPlain(both)).containsExactly(table);
  }

  @Test
  void aGlobVouchesForAFunctionAndWhatItCallsButNotForAnotherWayThere() {
    define("function", "report_a", "select dynamic()");
    define("function", "other", "select dynamic()");
    define("function", "dynamic", "begin execute q; end");
    analysis = allowing("shop.report_*");
    assertThat(reach("select report_a()").unread()).isTrue();
    assertRefused("select report_a(), other()", "shop.other → function shop.dynamic");
    analysis = allowing("elsewhere.*");
    assertRefused("select report_a()", "runs dynamic SQL");
  }

  @Test
  void aKnownEffectMustBeNamedInFull() {
    define("view", "v", "select pg_advisory_lock(1)");
    analysis = allowing("pg_*");
    assertRefused("table v", "lock");
    analysis = allowing("pg_advisory_lock");
    assertThat(reach("table v").unread()).isTrue();
  }

  @Test
  void aBodyThatCannotBeReadIsJudgedByItsLabel() {
    catalog.put("v", new Definition("view", name("v"), Optional.empty(), "", false, ""));
    catalog.put(
        "f",
        new Definition(
            "function", name("f"), Optional.of("select 'unclosed"), "is volatile", false, ""));
    catalog.put(
        "g",
        new Definition("function", name("g"), Optional.of("select 1"), "is volatile", false, ""));
    assertThat(reach("table v").unread()).isTrue();
    assertRefused("select f()", "shop.f is volatile");
    assertThat(reach("select g()").unread()).isFalse();
  }

  @Test
  void tablesAreFoundBehindViewsAndFunctions() {
    define("view", "v", "select email, f() from shop.people");
    define("function", "f", "select phone from shop.people union select * from shop.notes");
    assertThat(reach("select outside from v").tables())
        .containsOnly(new TableName("", "v"), name("people"), name("notes"));
  }

  @Test
  void rowSecurityBehindAViewIsNoted() {
    define("view", "v", "select 1 from orders");
    catalog.put(
        "orders",
        new Definition("table", name("orders"), Optional.of("select true"), "", true, ""));
    assertThat(reach("table v").notes())
        .singleElement()
        .asString()
        .contains("row security filters shop.orders");
    assertThat(reach("table t").notes()).isEmpty();
  }

  @Test
  void aVouchedBodyThatCannotBeReadIsNotedWhereThereIsRowSecurity() {
    catalog.put(
        "f", new Definition("function", name("f"), Optional.empty(), "is hidden", false, ""));
    analysis = allowing("f");
    assertThat(reach("select f()").notes())
        .containsExactly("row security was not checked for what function shop.f may read");
    analysis = new ReachAnalysis(MysqlSyntax.SYNTAX, Set.of("f"), nanos::get);
    assertThat(reach("select f()").notes()).isEmpty();
  }
}
