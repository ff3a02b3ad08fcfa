package mcpdb.domain.mask;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "host=h password=SECRET dbname=d",
        "select 'host=h password=SECRET', a.token=b.token from a, b",
        "host = h password = SECRET port = 1",
        "indices[big], source[{\"terms\":{\"k\":[\"zq1\",\"postgres://app:SECRET@db/x\"]}}]",
        "source[{\"k\":[\"postgres://app:SECRET@db/x\"],\"cut",
        "{\"apiKey\":{\"$eq\":\"SECRET\"},\"key\":\"a\"}",
        "{host=h,password=SECRET,port=1}",
        "can't log in with password 'SECRET', it's expired",
        "near 'identified by 'SECRET'' at line 1",
        "select 1 -- don't use password=SECRET\nfrom t",
        "alter role r password /* new */ 'SECRET'",
        "execute 'alter role r password ''SECRET'''; drop table t",
        "select 'a\\'b' from u where password = 'SECRET' and c = 'd'",
        "select 'C:\\' from u where password = 'SECRET' and c = 'd'",
        "select dblink('host=h password=''SECRET'' port=1', 'select cut sho",
        "postgres://u:SECRET@h/d?user=a@b",
        "postgres://u:SECRET@h,postgres://v:SECRET@i",
        "{\"dsn\":\"a\\n\\u00e9 password=SECRET\\nb\",\"n\":1}",
        "where password in ('SECRET', 'SECRET') and name in ('a')",
        "CONNECTION 'host=h password=SECRET' PUBLICATION p",
        "dblink('host=h password=''SECRET'' port=1', 'select 1')",
        "user=u password='SECRET' host=h",
        "alter role r PASSWORD $$SECRET$$ valid until 'x'",
        "alter role r password $a$SECRET$a$",
        "create user u identified by 'SECRET'; select 'a'",
        "OPTIONS (user 'u', password 'SECRET')",
        "CREATE USER u IDENTIFIED WITH 'caching_sha2_password' AS 'SECRET' REQUIRE NONE",
        "GRANT USAGE ON *.* TO u IDENTIFIED BY PASSWORD 'SECRET'",
        "postgres://u:SECRET@h/d",
        "Server=h;Pwd=SECRET;Database=d",
        "CHANGE MASTER TO MASTER_PASSWORD = 'SECRET', MASTER_PORT = 1",
        "CREATE LOGIN l WITH PASSWORD = N'SECRET'",
        "alter role r password 'SECRET",
        "set password for a = 'SECRET'",
        "SET PASSWORD FOR 'a'@'%'='SECRET'",
        "set password = 'SECRET'",
        "set password for a = \"SECRET\"",
        "set password for a@h = PASSWORD('SECRET')",
        "set password = password(\"SECRET\")",
        "set password for a = 'SECRET' replace 'SECRET' retain current password",
        "alter user a identified by 'SECRET' REPLACE 'SECRET'",
        "set password to random replace 'SECRET'",
        "create user a identified via ed25519 using password('SECRET') or pam using 'SECRET' or other as 'SECRET'",
        "create user a identified via ed25519 using \"SECRET\"",
        "change master to master_password='SECRET', master_port=1",
        "change replication source to source_password = \"SECRET\""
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
        "select * from a join b on a.token=b.token and (password=old_password)",
        "select 'password '; delete from t where s = ' paid'",
        "select 'password 'as a; delete from t where s = ' paid'",
        "select 'C:\\', 'password='; delete from t where s = '\\'",
        "select password \"pw\" from u where a.\"secret\" = \"b\".\"secret\"",
        "select 1 -- password\n, 'x'",
        "https://shop.example:8443/p,Berlin,anna@shop.example,gold",
        "where token = 'the' and has_password = 'yes' and next_token = 'abc'",
        "Filter: (a.token = b.token)",
        "update u set password=? where id=1",
        "where u.password = v.password and a = 'b'",
        "https://shop.example:8443/p",
        "where kind in ('password', 'token') and a = 'password'::text",
        "where password = '' or name = 'x'",
        "select replace(password, 'a', 'b'), a or b as 'c' from u",
        "select 'find and replace ', 'password'"
      })
  void aTextWithoutOneStaysAsItIs(String text) {
    assertThat(Passwords.mask(text)).isEqualTo(text);
  }
}
