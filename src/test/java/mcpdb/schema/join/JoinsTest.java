package mcpdb.schema.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.schema.TableNames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Schemas without rows, where names and shape alone must decide. */
class JoinsTest {
  private final List<Table> tables = new ArrayList<>();
  private final List<JoinUse> uses = new ArrayList<>();

  /** By the name of a table or a column. */
  private final Map<String, String> comments = new HashMap<>();

  private final Map<String, Index> secondKeys = new HashMap<>();

  /**
   * The first column is the primary key, with {@code +} between its parts. A column is {@code name}
   * or {@code name:type}, and {@code ?} marks a nullable one. Further parts after the type are the
   * labels of an enum.
   */
  private void table(String name, String... columns) {
    List<String> key = List.of(columns[0].split("\\+", -1));
    List<Column> all =
        Stream.concat(key.stream(), Arrays.stream(columns).skip(1))
            .map(column -> (column + ":int").split(":", -1))
            .map(
                parts ->
                    new Column(
                        parts[0].replace("?", ""),
                        parts[1],
                        parts[0].endsWith("?"),
                        "",
                        "",
                        comments.getOrDefault(parts[0], ""),
                        List.of(parts).subList(2, Math.max(2, parts.length - 1))))
            .toList();
    Index primary =
        new Index(
            "pk",
            all.stream()
                .limit(key.size())
                .map(column -> new Index.Key(column.name(), false))
                .toList(),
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
            comments.getOrDefault(name, ""),
            all,
            Stream.concat(Stream.of(primary), Stream.ofNullable(secondKeys.get(name))).toList(),
            List.of(),
            Map.of(),
            Map.of()));
  }

  private String find(String... names) {
    return find(() -> {}, names);
  }

  private String find(Runnable checkActive, String... names) {
    Catalog catalog = Catalog.of(tables, List.of());
    TableNames known = new TableNames(catalog);
    return String.join(
        "\n",
        new Joins(
                catalog,
                Arrays.stream(names).map(name -> known.matching(name).get(0)).toList(),
                uses,
                new FromClause(name -> name, text -> "'" + text + "'", Optional.empty()),
                checkActive)
            .find(links -> Collections.nCopies(links.size(), List.of()))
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

  @ParameterizedTest
  @CsvSource({
    "aa_member,id,bb_order,member_id",
    "xy_course,id,xy_lesson,courseid",
    "shop,id_shop,shelf,id_shop",
    "shop,id,shelf,id_shop",
    "shop,rowid,shelf,fk_shop",
    "depot,did,shelf,did",
    "stock_part_entity,entity_id,sale_order_item,part_id",
    "app_users,ID,app_posts,post_author",
    "shipgroup,id,shipitem,groupid"
  })
  void aSchemasOwnConventionIsFollowed(String parent, String key, String child, String column) {
    table(parent, key, "title:text");
    table(child, "serial_no", column, "title:text");
    assertThat(find(child, parent))
        .containsPattern("ON \\w+\\." + column + " = \\w+\\." + key + "\n");
  }

  @Test
  void aLookAlikeOfAnotherTypeIsNoKeyAndAOneToOneDoesNotMultiply() {
    table("customer", "id");
    table("payment", "id", "stripe_customer_id:text", "customers", "customer_count");
    table("profile", "customer_id");
    assertThatThrownBy(() -> find("customer", "payment")).hasMessageContaining("no chain of keys");
    assertThat(find("customer", "profile"))
        .contains("p.customer_id = c.id")
        .doesNotContain("multiply");
  }

  @Test
  void aTableWithTheSamePrefixIsMeantBeforeAnother() {
    table("aa_posts", "ID");
    table("bb_posts", "ID");
    table("aa_notes", "id", "post_id");
    assertThat(find("aa_notes")).contains("JOIN aa_posts").doesNotContain("JOIN bb_posts");
  }

  @Test
  void ofSeveralKeysThePlainlyNamedOneLeads() {
    table("users", "id");
    table("orders", "id", "approver_user_id", "user_id");
    assertThat(find("orders", "users"))
        .startsWith("FROM orders o\nJOIN users u ON o.user_id = u.id")
        .contains("Alternative key", "orders.approver_user_id = users.id");
  }

  @Test
  void aDirectKeyBeatsTwoChildrenOfOneParent() {
    table("users", "id");
    table("topics", "id", "user_id");
    table("posts", "id", "user_id", "topic_id");
    assertThat(find("users", "topics", "posts"))
        .contains("p.topic_id = t.id")
        .doesNotContain("Sums");
  }

  @Test
  void unrelatedRowsAreAnnouncedFirst() {
    table("users", "id");
    table("orders", "id", "user_id");
    table("logins", "id", "user_id");
    assertThat(find("orders", "logins"))
        .startsWith(
            "-- Sums and counts will be wrong: orders and logins share only their row of users");
  }

  @Test
  void aCloseCallIsAnnouncedFirst() {
    table("person", "id");
    table("film", "id");
    table("role", "id", "person_id", "film_id");
    table("review", "id", "person_id", "film_id");
    assertThat(find("person", "film")).startsWith("-- A close call").contains("role", "review");
  }

  @Test
  void aNarrowBridgeNamedAfterBothSidesBeatsOtherTablesThatReferToBoth() {
    table("person", "id");
    table("film", "id");
    table("review", "id", "person_id", "film_id", "body:text");
    table("film_person", "person_id+film_id");
    assertThat(find("person", "film"))
        .startsWith("FROM person p\nJOIN film_person")
        .contains("Other bridges (add one to tables to use it): review.");
  }

  @Test
  void aSharedBridgeBeatsOneForEachPair() {
    List.of("red", "green", "blue").forEach(name -> table(name, "id"));
    table("left", "id", "red_id", "green_id");
    table("right", "id", "green_id", "blue_id");
    table("hub", "id", "red_id", "green_id", "blue_id");
    assertThat(find("red", "green", "blue"))
        .startsWith("FROM red r\nJOIN hub h")
        .doesNotContain("JOIN left", "JOIN right");
  }

  @Test
  void aPolymorphicLinkComesWithItsTypeAndAsAGuessWithoutRows() {
    table("projects", "id");
    table("issues", "id", "project_id");
    table("labels", "id", "project_id");
    table("label_links", "id", "label_id", "target_id", "target_type:text");
    assertThat(find("issues", "labels"))
        .startsWith("-- A guess")
        .contains("JOIN label_links l ON l.target_id = i.id AND l.target_type = 'Issue'")
        .doesNotContain("JOIN projects");
  }

  @Test
  void aCompositeKeyIsJoinedWhole() {
    table("tenant", "id");
    table("invoice", "tenant_id+id");
    table("payment", "tenant_id+id", "invoice_id");
    assertThat(find("payment", "invoice"))
        .startsWith(
            "FROM payment p\nJOIN invoice i ON p.tenant_id = i.tenant_id AND p.invoice_id = i.id\n");
  }

  @Test
  void aNoteOutweighsNames() {
    table("users", "id");
    table("orders", "id", "user_id", "buyer");
    uses.add(
        new JoinUse(
            JoinUse.Kind.NOTE,
            "orders",
            1,
            new JoinUse.Side(TableName.of("users"), List.of("id")),
            new JoinUse.Side(TableName.of("orders"), List.of("buyer"))));
    assertThat(find("orders", "users"))
        .startsWith("FROM orders o\nJOIN users u ON o.buyer = u.id")
        .contains("the team's note orders");
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "_"})
  void workGrowsWithTheTablesAndNoFaster(String separator) {
    long[] steps = new long[2];
    for (int round = 0; round < 2; round++) {
      tables.clear();
      int at = round;
      for (int tenant = 0; tenant < (round == 0 ? 50 : 500); tenant++) {
        for (int n = 0; n < 100; n++) {
          table(
              "tenant" + tenant + separator + "part" + n,
              "id",
              "part" + n / 2 + "_id",
              "note:text");
        }
      }
      assertThat(
              find(
                  () -> steps[at]++,
                  "tenant7" + separator + "part40",
                  "tenant7" + separator + "part10"))
          .contains("JOIN tenant7" + separator + "part20 ");
    }
    assertThat(steps[1]).isLessThan(11 * steps[0]);
  }

  @Test
  void cancellationEndsTheWork() {
    IntStream.range(0, 100).forEach(n -> table("part" + n, "id", "part" + n / 2 + "_id"));
    AtomicInteger steps = new AtomicInteger();
    assertThatThrownBy(
            () ->
                find(
                    () -> {
                      if (steps.incrementAndGet() == 50) {
                        throw ToolException.failed("cancelled");
                      }
                    },
                    "part1",
                    "part99"))
        .hasMessageContaining("cancelled");
  }

  @Test
  void aCompositeKeyLeadsThroughATableThatWasNotAskedFor() {
    table("orders", "id");
    table("products", "id");
    table("order_items", "order_id+line_no", "product_id");
    table("returns", "id", "order_id", "line_no");
    assertThat(find("returns", "products"))
        .contains("JOIN order_items o ON r.order_id = o.order_id AND r.line_no = o.line_no")
        .doesNotContain("JOIN orders");
  }

  @Test
  void aNumericTypeColumnGivesAGuessWithoutACondition() {
    table("posts", "id");
    table("likes", "id", "target_type", "target_id");
    assertThat(find("likes", "posts")).startsWith("-- A guess").contains("ON l.target_id = p.id\n");
  }

  private void index(String table, Index.Kind kind, String... columns) {
    secondKeys.put(
        table,
        new Index(
            "second",
            Stream.of(columns).map(column -> new Index.Key(column, false)).toList(),
            kind,
            "",
            "",
            "",
            false,
            true));
  }

  @ParameterizedTest
  @CsvSource({
    "承运商信息表,承运商id",
    "承运商/司机表,所属承运商编号",
    "'',FK to haulier",
    "'',The {haulier}.id that ships it",
    "'',See haulier.id"
  })
  void aCommentShowsAKeyThatNoNameReveals(String ofTable, String ofColumn) {
    comments.putAll(Map.of("haulier", ofTable, "partner_id", ofColumn));
    table("haulier", "id");
    table("parcel", "id", "partner_id");
    assertThat(find("parcel", "haulier"))
        .startsWith("FROM parcel p\nJOIN haulier h ON p.partner_id = h.id");
  }

  @Test
  void aCommentThatOnlyMentionsATableShowsNoKey() {
    comments.put("slot_id", "Chosen by the haulier on arrival");
    table("haulier", "id");
    table("parcel", "id", "slot_id");
    assertThatThrownBy(() -> find("parcel", "haulier")).hasMessageContaining("no chain of keys");
  }

  @ParameterizedTest
  @CsvSource({
    "division,div_id",
    "warehouse,wrhs_id",
    "users,inspector_id",
    "crate_loose,loose_crate_id"
  })
  void aNameMayBeShortenedTurnedRoundOrARole(String parent, String column) {
    table(parent, "id");
    table("parcel", "id", column);
    assertThat(find("parcel", parent)).contains("ON p." + column + " = ");
  }

  @Test
  void aSecondKeyIsJoinedToItsNamesakeAndNotToThePrimaryKey() {
    index("pump", Index.Kind.UNIQUE, "pump_asset_id");
    table("pump", "pump_id", "pump_asset_id");
    table("reading", "reading_id", "pump_asset_id");
    assertThat(find("reading", "pump"))
        .startsWith("FROM reading r\nJOIN pump p ON r.pump_asset_id = p.pump_asset_id");
  }

  @Test
  void aTableIsCalledWhatItsDetailsCallIt() {
    table("driver_card", "id");
    table("driver_card_scan", "id", "driver_id");
    table("driver_card_photo", "id", "driver_id");
    table("trip", "id", "driver_id");
    List.of("route", "stop", "vehicle").forEach(name -> table(name, "id"));
    assertThat(find("trip", "driver_card"))
        .startsWith("FROM trip t\nJOIN driver_card d ON t.driver_id = d.id");
  }

  @Test
  void aRareSharedTextIsAGuess() {
    index("scan", Index.Kind.PLAIN, "checksum");
    table("upload", "id", "checksum:text");
    table("scan", "id", "checksum:text");
    assertThat(find("upload", "scan"))
        .startsWith("-- A guess")
        .contains("ON u.checksum = s.checksum");
  }

  @Test
  void aPlainKeyBeatsEvenABridgeThatIsNamedAfterBothSides() {
    table("users", "id");
    table("photos", "id", "user_id?");
    table("photo_subscriptions", "photo_id+user_id");
    assertThat(find("photos", "users"))
        .contains("FROM photos p\nJOIN users u ON p.user_id = u.id", "photo_subscriptions");
  }

  @Test
  void aColumnMayTakeItsValuesFromATableThatIsNamedAfterItsOwn() {
    table("ticket", "ticket_id", "status");
    table("ticket_status", "ticket_status_id", "label:text");
    List.of("desk", "queue", "team").forEach(name -> table(name, "id"));
    assertThat(find("ticket", "ticket_status")).contains("ON t.status = t2.ticket_status_id");
  }

  @Test
  void aNumberIsJoinedToItsNamesakeAndNotToTheId() {
    table("rooms", "id", "room_number");
    table("bookings", "id", "room_number");
    assertThat(find("bookings", "rooms")).contains("ON b.room_number = r.room_number");
    assertThat(find("rooms")).doesNotContain("r2");
  }

  @Test
  void aCodeThatIsUniqueWithinATenantIsJoinedWithTheTenant() {
    index("ledgers", Index.Kind.UNIQUE, "tenant_id", "code");
    table("ledgers", "id", "tenant_id", "code:text");
    table("postings", "id", "tenant_id", "ledger_code:text");
    assertThat(find("postings", "ledgers"))
        .contains("ON p.tenant_id = l.tenant_id AND p.ledger_code = l.code");
  }

  @Test
  void aTypeColumnMayBearTheBareName() {
    table("chores", "id");
    table("trail", "id", "entity:text", "entity_id");
    assertThat(find("trail", "chores")).contains("ON t.entity_id = c.id AND t.entity = 'Chore'");
  }

  @Test
  void aChainOfPlainKeysCarriesNoWarning() {
    table("setlist", "id");
    table("style", "id");
    table("song", "id", "style_id?");
    table("setlist_song", "setlist_id+song_id");
    assertThat(find("setlist", "style")).startsWith("FROM setlist");
  }

  @Test
  void anEnumSaysWhichTablesAPolymorphicLinkMayMean() {
    table("songs", "id");
    table("venues", "id");
    table("marks", "id", "object_id", "object_type:enum:song:album");
    assertThat(find("marks", "songs"))
        .startsWith("FROM marks m\nJOIN songs s ON m.object_id = s.id AND m.object_type = 'song'");
    assertThatThrownBy(() -> find("marks", "venues")).hasMessageContaining("no chain of keys");
  }

  @Test
  void aTextIdIsJoinedToItsNamesakeWhereThePrimaryKeyIsANumber() {
    table("gadget", "id", "gadget_id:text");
    table("fault", "id", "gadget_id:text");
    assertThat(find("fault", "gadget")).contains("ON f.gadget_id = g.gadget_id");
  }

  @Test
  void aLatinPluralIsFoundAndACountIsNoKey() {
    index("strata", Index.Kind.PLAIN, "cores_count");
    table("strata", "id", "cores_count");
    table("cores", "id", "stratum_id");
    assertThat(find("cores", "strata"))
        .contains("ON c.stratum_id = s.id")
        .doesNotContain("cores_count");
  }
}
