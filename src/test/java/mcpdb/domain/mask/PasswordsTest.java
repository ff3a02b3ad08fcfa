package mcpdb.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "host=h password=SECRET dbname=d", "CONNECTION 'host=h password=SECRET' PUBLICATION p",
            "dblink('host=h password=''SECRET'' port=1', 'select 1')",
            "user=u password='SECRET' host=h",
        "alter role r PASSWORD $$SECRET$$ valid until 'x'", "alter role r password $a$SECRET$a$",
            "create user u identified by 'SECRET'; select 'a'",
            "OPTIONS (user 'u', password 'SECRET')",
        "CREATE USER u IDENTIFIED WITH 'caching_sha2_password' AS 'SECRET' REQUIRE NONE",
            "GRANT USAGE ON *.* TO u IDENTIFIED BY PASSWORD 'SECRET'", "postgres://u:SECRET@h/d",
            "Server=h;Pwd=SECRET;Database=d",
        "CHANGE MASTER TO MASTER_PASSWORD = 'SECRET', MASTER_PORT = 1",
            "CREATE LOGIN l WITH PASSWORD = N'SECRET'", "alter role r password 'SECRET"
      })
  void onlyThePasswordIsReplaced(String text) {
    assertThat(Passwords.mask(text.replace("SECRET", "Zq-9x!")))
        .isEqualTo(text.replace("SECRET", "***"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t where name = 'password'; delete from t where s = 'paid'",
        "select * from u where password = $1",
        "update u set password=? where id=1",
        "where u.password = v.password and a = 'b'",
        "https://shop.example:8443/p",
        "where kind in ('password', 'token') and a = 'password'::text",
        "where password = '' or name = 'x'"
      })
  void aTextWithoutOneStaysAsItIs(String text) {
    assertThat(Passwords.mask(text)).isEqualTo(text);
  }
}
