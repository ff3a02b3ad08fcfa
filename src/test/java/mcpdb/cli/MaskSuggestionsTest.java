package mcpdb.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
}
