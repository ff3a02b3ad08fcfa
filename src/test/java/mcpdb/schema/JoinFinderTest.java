package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import org.junit.jupiter.api.Test;

class JoinFinderTest {
  private final List<Table> tables = new ArrayList<>();

  /** The first column is the primary key; a column is {@code name} or {@code name:type}. */
  private void table(String name, String... columns) {
    List<Column> all =
        Arrays.stream(columns)
            .map(column -> (column + ":int").split(":", -1))
            .map(parts -> new Column(parts[0], parts[1], false, "", "", "", List.of()))
            .toList();
    Index key =
        new Index(
            "pk",
            List.of(new Index.Key(all.get(0).name(), false)),
            Index.Kind.PRIMARY,
            "",
            "",
            "",
            false,
            true);
    tables.add(
        new Table(
            TableNames.readings(name).get(0),
            "table",
            -1,
            "",
            all,
            List.of(key),
            List.of(),
            Map.of(),
            Map.of()));
  }

  private String find(String... names) {
    return String.join(
        "\n",
        new JoinFinder(Catalog.of(tables, List.of()), name -> name)
            .find(Arrays.stream(names).map(name -> TableNames.readings(name).get(0)).toList())
            .lines());
  }

  @Test
  void keysAreInferredThroughPluralsPrefixesAndSchemas() {
    table("t_categories", "id", "parent_id");
    table("user_info", "id");
    table("addresses", "id", "person_id");
    table("people", "id");
    assertThat(find("addresses", "people")).contains("a.person_id = p.id");
    table("sales.orders", "id", "categoryId", "user_id", "billing_address_id");
    assertThat(find("sales.orders"))
        .contains(
            "o.categoryId = t.id", "o.user_id = u.id", "o.billing_address_id = a.id", "inferred");
    assertThat(find("t_categories", "t_categories"))
        .startsWith("FROM t_categories t\nJOIN t_categories t2 ON t.parent_id = t2.id");
  }

  @Test
  void aLookAlikeOfAnotherTypeIsNoKeyAndAOneToOneDoesNotMultiply() {
    table("customer", "id");
    table("payment", "id", "stripe_customer_id:text");
    table("profile", "customer_id");
    assertThatThrownBy(() -> find("customer", "payment")).hasMessageContaining("no chain of keys");
    assertThat(find("customer", "profile"))
        .contains("p.customer_id = c.id")
        .doesNotContain("multiply");
  }

  @Test
  void anApplicationsPrefixDoesNotHideAKey() {
    table("wp_posts", "ID");
    table("wp_postmeta", "meta_id", "post_id");
    table("blog_links", "id", "post_id");
    assertThat(find("wp_posts", "wp_postmeta")).contains("w2.post_id = w.ID");
    assertThatThrownBy(() -> find("wp_posts", "blog_links"))
        .hasMessageContaining("no chain of keys");
  }

  @Test
  void ofSeveralKeysThePlainlyNamedOneLeads() {
    table("users", "id");
    table("orders", "id", "approver_user_id", "user_id");
    assertThat(find("orders", "users"))
        .startsWith("FROM orders o\nJOIN users u ON o.user_id = u.id")
        .contains("Alternative key", "o.approver_user_id = u.id");
  }

  @Test
  void equallyShortPathsAreAllShown() {
    table("person", "id");
    table("film", "id");
    table("actor", "id", "person_id", "film_id");
    table("review", "id", "person_id", "film_id");
    assertThat(find("person", "film")).contains("JOIN actor", "Alternative path", "JOIN review");
  }

  @Test
  void aSharedHubBeatsTheShortestPathForEachPair() {
    List.of("aa", "bb", "cc").forEach(name -> table(name, "id"));
    table("ab", "id", "aa_id", "bb_id");
    table("bc", "id", "bb_id", "cc_id");
    table("hub", "id", "aa_id", "bb_id", "cc_id");
    assertThat(find("aa", "bb", "cc"))
        .startsWith("FROM aa a\nJOIN hub h")
        .doesNotContain("JOIN ab", "JOIN bc");
  }
}
