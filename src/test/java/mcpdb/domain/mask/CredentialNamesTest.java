package mcpdb.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "password",
        "password_hash",
        "encrypted_password",
        "PasswordHash",
        "password_digest",
        "api_key",
        "APIKey",
        "apikey",
        "client_secret",
        "access_token",
        "refreshToken",
        "reset_password_token",
        "token_hash",
        "user_pass",
        "otp_secret",
        "private_key",
        "aws_secret_access_key",
        "auth.password",
        "pwd",
        "email_change_token_new"
      })
  void namesThatSayCredentialAreMasked(String name) {
    assertThat(CredentialNames.isCredential(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "token_count",
        "password_changed_at",
        "has_password",
        "is_secret",
        "token",
        "token_type",
        "next_page_token",
        "api_key_id",
        "password_policy",
        "secretary",
        "passenger",
        "primary_key",
        "key",
        "tokens",
        "compass",
        "secret_name",
        "reset_password_sent_at"
      })
  void namesThatOnlyMentionOneAreNot(String name) {
    assertThat(CredentialNames.isCredential(name)).isFalse();
  }

  @Test
  void inJsonOnlyTheSecretTextsChange() {
    Set<String> masked = new TreeSet<>();
    assertThat(
            CredentialNames.maskMembers(
                "{\"note\": \"\\\"password\\\": \\\"x\\\"\", \"a\": {\"api_key\" : \"k\\\"1\", \"password\": null}, \"token\": \"the\", \"n\": 1.0}",
                masked))
        .isEqualTo(
            "{\"note\": \"\\\"password\\\": \\\"x\\\"\", \"a\": {\"api_key\" : \"***\", \"password\": null}, \"token\": \"the\", \"n\": 1.0}");
    assertThat(masked).containsExactly("api_key");
  }

  @Test
  void eachTextInAListOfSecretsIsMasked() {
    assertThat(
            CredentialNames.maskMembers(
                "{\"api_key\":[\"a]\",null,\"b\"],\"tags\":[\"password\",\"c\"]}", new TreeSet<>()))
        .isEqualTo("{\"api_key\":[\"***\",null,\"***\"],\"tags\":[\"password\",\"c\"]}");
  }
}
