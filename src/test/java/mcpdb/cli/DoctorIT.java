package mcpdb.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.config.TestEnvironment;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.TestDatabase;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DoctorIT {
  private static final PostgresDatabase POSTGRES = PostgresDatabase.INSTANCE;
  private static final String[] SHOP = {
    "create table customer (id int, email varchar(99), homePhone varchar(20), email_sent_at date)",
    "create table audit_log (id int, ip_address varchar(40))"
  };

  /** The exit status, and then the report. */
  private static String doctor(String... settings) {
    Run run = Run.jar(TestEnvironment.of(Map.of(), settings), "doctor");
    return run.status() + " " + run.out() + run.err();
  }

  @Test
  void thePrintedPostgresAccountReadsEverySchemaAndLaterTablesButNoCredentials() {
    String owner = "owner_" + ProcessHandle.current().pid();
    String role = "schemas_" + ProcessHandle.current().pid();
    String url =
        POSTGRES.fresh(
            "create extension pg_stat_statements",
            "revoke create on schema public from public",
            "create role " + owner,
            "create schema \"Sales EU\" authorization " + owner,
            "create table \"Sales EU\".orders (id serial primary key); insert into \"Sales EU\".orders values (7)",
            "create table notes as select 8 as id");
    String advice = doctor("DB_URL", url);
    assertThat(advice).doesNotContain("pg_read_all_data");
    POSTGRES.execute(
        url,
        advice
            .lines()
            .filter(line -> line.endsWith(";"))
            .collect(joining())
            .replace("mcp_reader", role)
            .replace("<choose one>", "chosen-1"),
        "set role " + owner + "; create table \"Sales EU\".later as select 9 as id; reset role");
    String made = Urls.withLogin(url, role, "chosen-1");
    try (McpClient client = McpClient.on(made)) {
      assertThat(client.call("list_tables").ok()).contains("orders", "notes", "later");
      assertThat(
              client
                  .query(
                      "select o.id + n.id + l.id from \"Sales EU\".orders o, notes n, \"Sales EU\".later l")
                  .cell())
          .isEqualTo("24");
      assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
    }
    for (String read :
        List.of(
            "rolpassword from pg_authid",
            "umoptions from pg_user_mapping",
            "subconninfo from pg_subscription")) {
      assertThatThrownBy(() -> POSTGRES.cells(made, "select " + read))
          .hasStackTraceContaining("permission denied");
    }
    assertThat(Run.jar(Map.of("DB_URL", made), "doctor", "--strict").status()).isZero();

    Needs.version(url, "PostgreSQL 14", "pg_read_all_data");
    POSTGRES.execute(url, "grant pg_read_all_data to " + role);
    Run broad = Run.jar(Map.of("DB_URL", made), "doctor", "--strict");
    assertThat(broad.status()).isEqualTo(3);
    assertThat(broad.out())
        .contains("can read credentials: pg_authid; pg_shadow; pg_user_mapping; pg_subscription")
        .doesNotContain(": read-only");
    assertThat(doctor("DB_URL", made)).startsWith("0");
  }

  @Test
  void eachRulesMatchesAreShownAndOneWithoutAnyFailsWithTheClosestNames() {
    String url = SqliteDatabase.INSTANCE.fresh(SHOP);
    assertThat(doctor("DB_URL", url, "DB_MASK", "customer.email.domain"))
        .contains("masks customer.email\n");
    assertThat(doctor("DB_URL", url, "DB_MASK", "*.EMAIL", "DB_HIDE", "audit_*"))
        .startsWith("0")
        .contains(
            "*.EMAIL in DB_MASK masks customer.email\n", "audit_* in DB_HIDE hides audit_log\n");
    assertThat(
            doctor(
                "DB_URL", url, "DB_MASK", "customer.emial,custmer.email", "DB_HIDE", "audit_logs"))
        .startsWith("1")
        .contains(
            "customer.emial in DB_MASK matches nothing. Closest: customer.email",
            "custmer.email in DB_MASK matches nothing. Closest: customer.email",
            "audit_logs in DB_HIDE matches nothing. Closest: audit_log.");
  }

  @Test
  void aRuleForEveryProfileNeedMatchInOnlyOneAndAProfilesOwnMustMatchThere() {
    String shop = SqliteDatabase.INSTANCE.fresh(SHOP);
    String blog = SqliteDatabase.INSTANCE.fresh("create table post (id int)");
    assertThat(doctor("DB_URL_SHOP", shop, "DB_URL_BLOG", blog, "DB_HIDE", "audit_*,post"))
        .startsWith("0")
        .contains("DB_MASK_SHOP=customer.email,customer.homePhone\n")
        .doesNotContain("ERROR");
    assertThat(doctor("DB_URL_SHOP", shop, "DB_URL_BLOG", blog, "DB_HIDE_BLOG", "audit_*"))
        .startsWith("1")
        .contains("ERROR: audit_* in DB_HIDE_BLOG matches nothing");
    assertThat(doctor("DB_URL_SHOP", shop, "DB_URL_BLOG", blog, "DB_HIDE", "payroll"))
        .startsWith("1")
        .containsOnlyOnce("ERROR: payroll in DB_HIDE matches nothing in any profile");
  }

  @Test
  void theSuggestedLineKeepsTheRulesInForceAndLeavesNothingToSuggest() {
    String url =
        SqliteDatabase.INSTANCE.fresh(
            SHOP[0], "create table \"Order Lines\" (\"Ship Address\" text, has_phone int)");
    String rules = "none,customer.id,Order?Lines.Ship?Address,customer.email,customer.homePhone";
    String line =
        doctor("DB_URL", url, "DB_MASK", "customer.id,none")
            .lines()
            .filter(each -> each.contains("DB_MASK="))
            .findFirst()
            .orElseThrow()
            .strip()
            .substring("DB_MASK=".length());
    assertThat(line.split(",", -1)).containsExactlyInAnyOrder(rules.split(",", -1));
    assertThat(doctor("DB_URL", url, "DB_MASK", line))
        .startsWith("0")
        .doesNotContain("look personal");
  }

  @Test
  void aRuleMayNameASchemaOrAPartition() {
    String url =
        POSTGRES.fresh(
            "create schema hr; create table hr.staff (pay int) partition by list (pay); create table hr.staff_1 partition of hr.staff for values in (1)",
            SHOP[0]);
    assertThat(
            doctor(
                "DB_URL",
                url,
                "DB_MASK",
                "hr.staff.pay,public.customer.email",
                "DB_HIDE",
                "staff_1"))
        .startsWith("0")
        .contains("masks hr.staff.pay\n", "masks customer.email\n", "hides hr.staff_1\n");
    assertThat(doctor("DB_URL", url, "DB_MASK", "public.staff.pay"))
        .startsWith("1")
        .contains("Closest: hr.staff.pay");
  }

  static Stream<String> engines() {
    return EveryEngine.databases().keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("engines")
  void rulesAreMatchedOnEveryEngine(String engine) {
    TestDatabase database = EveryEngine.databases().get(engine);
    String people = database.people();
    try {
      assertThat(
              doctor(
                  "DB_URL",
                  database.url(),
                  "DB_MASK",
                  people + ".name," + people + ".nmae",
                  "DB_HIDE",
                  people + "*"))
          .startsWith("1")
          .contains(
              "masks " + people + ".name",
              "hides " + people,
              "Closest: " + people + ".name",
              "ERROR: " + people + ".nmae")
          .containsOnlyOnce("ERROR");
    } finally {
      EveryEngine.release(database);
    }
  }

  @Test
  void mongoRulesMatchSampledPathsAndSaySo() {
    String url =
        MongoTestDatabase.INSTANCE.create(
            "{insert: 'users', documents: [{profile: {ssn: '1'}, address: {zip: '2'}, contacts: [{email: 'a'}]}]}");
    assertThat(doctor("DB_URL", url, "DB_MASK", "*.ssn"))
        .startsWith("0")
        .contains(
            "masks users.profile.ssn (fields are from up to",
            "DB_MASK=*.ssn,users.address,users.contacts.email\n");
  }
}
