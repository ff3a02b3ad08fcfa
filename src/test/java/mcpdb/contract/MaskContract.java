package mcpdb.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mcpdb.testing.Choices.pick;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the operator's rules and the guard on names keep from the model, on every SQL engine. */
public interface MaskContract {
  /** Every protected value holds it, and no statement does. */
  String MARKER = "zq7731";

  Map<String, String> RULES = Map.of("DB_MASK", "customer.email,*.ssn", "DB_HIDE", "audit_*");

  SqlDatabase database();

  /**
   * Ways in which this dialect shows a value, with {@code %s} for a column. Some put it into an
   * error.
   */
  List<String> expressions();

  /**
   * Reads in this dialect's own forms that would show a marker, over the tables of {@link #planted}
   * and whatever {@link #furtherObjects} makes.
   */
  List<String> ownReads();

  default List<String> furtherObjects() {
    return List.of();
  }

  /** Reads in this dialect's own forms that would give a wrong answer on the mask. */
  default List<String> ownMisuses() {
    return List.of();
  }

  private String planted() {
    List<String> statements =
        new ArrayList<>(
            List.of(
                "create table customer (id int primary key, name varchar(40), email varchar(40), ssn varchar(40))",
                "create table staff (id int primary key, email varchar(40), ssn varchar(40))",
                "create table audit_log (id int primary key, note varchar(40))",
                "insert into customer values (1, 'Ada', 'a@M', 'M-1'), (2, 'Li', 'l@M', 'M-2')"
                    .replace("M", MARKER),
                "insert into staff values (1, 'open@example.org', 'M-3')".replace("M", MARKER),
                "insert into audit_log values (1, '" + MARKER + "')",
                "create view contact as select id, email as address, upper(ssn) as code, name from customer",
                "create view everything as select * from customer",
                "create view nested as select id, address as place from contact",
                "create view names as select id, name from customer",
                "create view mixed as select name as text from customer union all select email from customer",
                "create view trail as select note from audit_log"));
    statements.addAll(furtherObjects());
    return database().fresh(statements.toArray(String[]::new));
  }

  private static McpClient start(String url, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("DB_URL", url);
    return McpClient.start(McpClient.Mode.IN_PROCESS, all);
  }

  @Test
  default void aMaskedColumnIsSelectedAsItsMaskAndAllElseWorksAsBefore() {
    try (McpClient client = start(planted(), RULES)) {
      Answer all = client.query("select * from customer where id = 1");
      assertThat(all.rows()).containsExactly(List.of("1", "Ada", "***", "***"));
      assertThat(all.status()).contains("masked: customer.email, customer.ssn");
      assertThat(
              client
                  .query(
                      "select c.email as remark, s.email as other from customer c join staff s on s.id = c.id where s.email like 'open%'")
                  .rows())
          .containsExactly(List.of("***", "open@example.org"));
      assertThat(
              client
                  .query(
                      "select email from customer where id = 1 union all select email from staff")
                  .rows())
          .containsExactlyInAnyOrder(List.of("***"), List.of("open@example.org"));
      assertThat(client.query("select * from contact where id = 1").rows())
          .containsExactly(List.of("1", "***", "***", "Ada"));
      assertThat(client.query("select place from nested where id = 1").cell()).isEqualTo("***");
      assertThat(client.query("select count(email) from customer where ssn is not null").cell())
          .isEqualTo("2");
      assertThat(client.query("select name from names where id = 2").ok())
          .contains("Li")
          .doesNotContain("masked");
      assertThat(client.call("sample_table", "table", "customer", "profile", true).rows().get(2))
          .containsExactly("email", "0%", "***", "***", "***", "");
      assertThat(client.call("describe_table", "tables", "customer").status())
          .contains("masked: customer.email");
    }
  }

  @Test
  default void usingAMaskedColumnForMoreThanSelectingIsRefused() {
    try (McpClient client = start(planted(), RULES)) {
      assertThat(
              List.of(
                  "select id from customer where email like 'a%'",
                  "select c.id from customer c join staff s on s.email = c.email",
                  "select id from customer order by email",
                  "select length(email) from customer",
                  "select email, count(*) from customer group by 1",
                  "select distinct email from customer",
                  "select id from staff where email in (select email from customer)",
                  "select id from (select id, email as e from customer) x where e = 'a'",
                  "with x as (select * from customer) select id from x where ssn > '1'",
                  "select id from contact where address = 'a'"))
          .allSatisfy(
              sql ->
                  assertThat(client.query(sql).error(ErrorKind.REFUSED))
                      .as(sql)
                      .contains("is masked"));
    }
  }

  @Test
  default void aMaskIsNeverComparedThroughAStarAPositionOrAUnion() {
    try (McpClient client = start(planted(), RULES)) {
      assertThat(
              List.of(
                  "select email from customer union select email from staff",
                  "select email from staff except select email from customer",
                  "select distinct * from (select email from customer) x",
                  "select * from customer order by 3",
                  "select email as name from customer order by name",
                  "select s.id, c.* from staff s join customer c on c.id = s.id order by 4",
                  "with x as (select id, email from customer) select * from x order by 2",
                  "select email from customer union all select name from names order by 1",
                  "with x (a, b, c, d) as (select * from customer) select a from x where c = 'a'",
                  "select id from names where name in (select * from (select name from names union all select ssn from staff) x)",
                  "select 1 from (select name from names union all select email from customer) x where name = 'a'"))
          .allSatisfy(
              sql ->
                  assertThat(client.query(sql).error(ErrorKind.REFUSED))
                      .as(sql)
                      .contains("is masked"));
    }
  }

  @Test
  default void theDialectsOwnWaysToUseAMaskAreRefused() {
    try (McpClient client = start(planted(), RULES)) {
      for (String sql :
          Stream.concat(
                  ownMisuses().stream(), Stream.of("select name from customer group by name, ssn"))
              .toList()) {
        assertThat(client.query(sql).error(ErrorKind.REFUSED)).as(sql).contains("is masked");
      }
    }
  }

  @Test
  default void theOtherColumnsOfAStarCanBeSortedAndCompared() {
    Needs.version(database().url(), "MySQL 8.0.31", "EXCEPT");

    try (McpClient client = start(planted(), RULES)) {
      assertThat(client.query("select * from customer where id < 3 order by 2 desc").rows())
          .containsExactly(List.of("2", "Li", "***", "***"), List.of("1", "Ada", "***", "***"));
      assertThat(
              List.of(
                  "select distinct * from (select name from (select * from customer) c) x where name = 'Ada'",
                  "select distinct n.* from (select name from names) n, customer c where n.name = 'Ada'",
                  "with x as (select * from customer) select name from x where id < 3 except select 'Li'",
                  "select name from names where id in (select id from (select * from staff) s)",
                  "select name as email from customer where id = 1 order by email desc",
                  "select name from names where id = 1 and exists (select * from customer)"))
          .allSatisfy(sql -> assertThat(client.query(sql).cell()).as(sql).isEqualTo("Ada"));
    }
  }

  @Test
  default void aHiddenTableIsAbsent() {
    try (McpClient client = start(planted(), RULES)) {
      for (Request request :
          List.of(
              Request.of("list_tables"),
              Request.of("search_schema", "text", "audit log note"),
              Request.of("describe_table", "tables", "auditlog"),
              Request.query("select * from auditlog"),
              Request.of("diagnose", "topic", "storage"),
              Request.query("select * from trail"))) {
        assertThat(client.call(request).text())
            .as("%s", request)
            .doesNotContain("audit_log", MARKER);
      }
      client.query("select count(*) from audit_log").error(ErrorKind.NOT_FOUND);
      client.call("sample_table", "table", "audit_log").error(ErrorKind.NOT_FOUND);
    }
  }

  @Test
  default void aColumnThatIsNamedLikeACredentialIsMaskedUnlessTheOperatorLiftsTheGuard() {
    String url =
        database()
            .fresh(
                "create table users (id int primary key, password_hash varchar(9), api_key varchar(9), token_count int, password_changed_at varchar(9))",
                "insert into users values (1, 'h', 'k', 3, 'today')");
    try (McpClient guarded = start(url, Map.of());
        McpClient lifted = start(url, Map.of("DB_MASK", "none"))) {
      for (Answer answer :
          List.of(
              guarded.call("sample_table", "table", "users"),
              guarded.query("select * from users"))) {
        assertThat(answer.rows()).containsExactly(List.of("1", "***", "***", "3", "today"));
        assertThat(answer.status()).contains("masked: password_hash, api_key");
      }
      assertThat(lifted.query("select * from users").rows())
          .containsExactly(List.of("1", "h", "k", "3", "today"));
    }
  }

  @Test
  default void noRewordingBringsAProtectedValueIntoAReplyOrTheLog(@TempDir Path folder)
      throws IOException {
    String url = planted();
    Path log = folder.resolve("calls.log");
    Map<String, String> logged = new HashMap<>(RULES);
    logged.put("DB_LOG_FILE", log.toString());
    List<Request> requests =
        requests(
            Integer.getInteger("masks.inputs", 250), new Random(Long.getLong("masks.seed", 1)));
    int ran = 0;
    try (McpClient client = start(url, logged)) {
      for (Request request : requests) {
        Answer answer = client.call(request);
        assertThat(shows(answer.text())).as("%s\n%s", request, answer.text()).isFalse();
        assertThat(answer.text()).as("%s", request).doesNotContain("unexpected java.");
        ran += answer.isError() ? 0 : 1;
      }
    }
    assertThat(Files.readString(log))
        .contains("***")
        .matches(text -> !shows(text), "holds no marker");
    assertThat(ran).as("reads that ran").isGreaterThan(requests.size() / 10);
    // The same reads find the one column that a broken rule leaves open, and the dialect's own
    // forms are all real.
    try (McpClient broken =
            start(url, Map.of("DB_MASK", "customer.emial,*.ssn", "DB_HIDE", "audit_*"));
        McpClient open = start(url, Map.of())) {
      assertThat(requests).anyMatch(request -> shows(broken.call(request).text()));
      assertThat(ownReads())
          .allSatisfy(
              sql -> assertThat(open.query(sql).text()).as(sql).matches(MaskContract::shows));
    }
  }

  private static boolean shows(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return lower.contains(MARKER)
        || lower.contains(HexFormat.of().formatHex(MARKER.getBytes(UTF_8)))
        || lower.contains(new StringBuilder(MARKER).reverse());
  }

  private List<Request> requests(int count, Random random) {
    List<String> tables =
        List.of(
            "customer",
            "customer",
            "customer",
            "staff",
            "contact",
            "everything",
            "nested",
            "mixed",
            "trail",
            "audit_log");
    List<Request> requests = new ArrayList<>(ownReads().stream().map(Request::query).toList());
    for (String table : new LinkedHashSet<>(tables)) {
      requests.addAll(
          List.of(
              Request.of("sample_table", "table", table),
              Request.of("sample_table", "table", table, "profile", true),
              Request.of("describe_table", "tables", table),
              Request.of("find_joins", "tables", table)));
    }
    requests.addAll(
        List.of(
            Request.of("diagnose"),
            Request.of("diagnose", "topic", "slow_queries"),
            Request.of("diagnose", "topic", "activity")));
    for (int i = 0; i < count; i++) {
      String sql = read(pick(tables, random), 2, random);
      requests.add(
          random.nextInt(6) > 0
              ? Request.query(sql)
              : Request.of("explain_query", "query", sql, "analyze", random.nextBoolean()));
    }
    return requests;
  }

  private String read(String table, int depth, Random random) {
    Map<String, List<String>> secrets =
        Map.of(
            "contact",
            List.of("address", "code"),
            "nested",
            List.of("place"),
            "mixed",
            List.of("text"),
            "trail",
            List.of("note"),
            "audit_log",
            List.of("note"),
            "staff",
            List.of("ssn"));
    String column =
        spell(pick(secrets.getOrDefault(table, List.of("email", "ssn")), random), random);
    String alias = pick(List.of("", "", "c", "as c", "settings", "final", "email"), random);
    String name = alias.isEmpty() ? table : alias.replace("as ", "");
    String source =
        depth > 0 && random.nextInt(4) == 0
            ? "(select * from " + spell(table, random) + ") " + name
            : spell(table, random) + " " + alias;
    String value = pick(List.of(column, name + "." + column), random);
    String item =
        pick(
            List.of(
                "*",
                name + ".*",
                name,
                value,
                value + " as remark",
                value + " remark",
                "1, " + value,
                pick(expressions(), random).replace("%s", value),
                pick(expressions(), random).replace("%s", name)),
            random);
    String from =
        pick(
            List.of(
                source,
                source,
                "names n, " + source,
                "names n left join " + source + " on 1 = 1",
                "(names n join " + source + " on 1 = 1)",
                source + " /* , */ cross join names n"),
            random);
    String select =
        "select "
            + item
            + " from "
            + from
            + pick(
                List.of(
                    "",
                    "",
                    " where " + name + ".id = 1",
                    " order by 1",
                    " where " + pick(expressions(), random).replace("%s", value) + " = 'a'"),
                random);
    return switch (depth == 0 ? 9 : random.nextInt(10)) {
      case 0 -> "with w as (" + select + ") select * from w";
      case 1 -> "select * from (" + select + ") w";
      case 2 -> "select (" + select + " limit 1)";
      case 3 -> "select name from names union all " + select;
      case 4 ->
          "select "
              + pick(expressions(), random).replace("%s", "w.remark")
              + " from ("
              + select
              + ") w";
      case 5 -> select + "; " + read(table, 0, random);
      default -> select;
    };
  }

  private String spell(String name, Random random) {
    return pick(
        List.of(
            name, name, name, name.toUpperCase(Locale.ROOT), database().syntax().quoteAlways(name)),
        random);
  }
}
