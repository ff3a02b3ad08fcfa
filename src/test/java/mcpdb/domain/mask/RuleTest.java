package mcpdb.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleTest {
  @ParameterizedTest
  @CsvSource({
    "customer.email, public, Customer, EMAIL, true",
    "customer.email, public, customers, email, false",
    "*.ssn, hr, staff, ssn, true",
    "*.ssn, '', users, profile.ssn, true",
    "*.ssn, '', users, ssn_checked, false",
    "hr.staff.pay*, hr, staff, pay_grade, true",
    "hr.staff.pay*, public, staff, pay_grade, false",
    "hr.staff.pay*, '', staff, pay_grade, true",
    "users.address, '', users, address.zip, true",
    "users.address.zip, '', users, address, false",
    "logs-2024.01.client.ip, '', logs-2024.01, client.ip, true",
    "user:*.email, '', user:7, email, true"
  })
  void aRuleMasksWhatItsGlobNames(
      String rule, String schema, String table, String path, boolean masked) {
    assertThat(new Rule(rule, "DB_MASK", "").masks(new TableName(schema, table), path))
        .isEqualTo(masked);
  }

  @Test
  void anotherDatabasesRuleHoldsOnlyForNamesThatAreQualifiedWithIt() {
    Rule rule = new Rule("payroll", "DB_HIDE", "").onlyIn("prod");
    assertThat(
            Stream.of("prod", "prod.dbo", "staging", "")
                .map(schema -> rule.names(new TableName(schema, "payroll"))))
        .containsExactly(true, true, false, false);
  }
}
