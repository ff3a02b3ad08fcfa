package mcpdb.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskSuggestionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "email",
        "billingEmail",
        "EMAIL_ADDRESS",
        "phone_number",
        "SSN",
        "passportNo",
        "date_of_birth",
        "BirthDate",
        "address_line_2",
        "address1",
        "PostalCode",
        "cardNumber",
        "iban",
        "last_login_ip",
        "lastIPAddress",
        "profile.firstName"
      })
  void aPersonalNameIsKnownInAnyCase(String name) {
    assertThat(MaskSuggestions.looksPersonal(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "email_sent_at",
        "emailVerified",
        "address_id",
        "has_phone",
        "name",
        "membership",
        "capacity",
        "card_id",
        "description"
      })
  void aNameThatOnlyMentionsOneIsNot(String name) {
    assertThat(MaskSuggestions.looksPersonal(name)).isFalse();
  }

  private static List<String> suggested(String kind, String... fields) {
    List<Column> columns = Stream.of(fields).map(name -> Column.field(name, "string", "")).toList();
    Table table =
        new Table(
            TableName.of("cu"), kind, 1, "", columns, List.of(), List.of(), Map.of(), Map.of());
    return MaskSuggestions.rules(Catalog.of(List.of(table), List.of()), Masks.DEFAULT);
  }

  @Test
  void aCredentialGetsARuleToo() {
    assertThat(suggested("collection", "auth.access_token", "token_count"))
        .containsExactly("cu.auth.access_token");
  }

  @Test
  void anAliasIsLeftToTheRulesOfItsIndices() {
    assertThat(suggested("index", "email")).containsExactly("cu.email");
    assertThat(suggested("alias", "email")).isEmpty();
  }
}
