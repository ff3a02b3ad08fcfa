package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisEngineTest {
  @ParameterizedTest
  @CsvSource({
    "redis://h,h:6379/0,'',DISABLE",
    "valkey://:pw@h:7000/3,h:7000/3,pw,DISABLE",
    "redis://pw@h?db=2&protocol=3&family=0,h:6379/2,pw,DISABLE",
    "redis://default@h,default@h:6379/0,'',DISABLE",
    "rediss://app:pw@h,app@h:6379/0,pw,VERIFY_FULL",
    "valkeys://h?ssl_cert_reqs=CERT_NONE&ssl_check_hostname=false,h:6379/0,'',REQUIRE",
    "redis://h?tls=true&verifyPeer=CA,h:6379/0,'',VERIFY_CA",
    "redis://h?ssl_ca_certs=ca.pem,h:6379/0,'',VERIFY_FULL"
  })
  void aUrlIsReadAsOtherClientsReadIt(String url, String shown, String password, Tls.Mode mode) {
    ConnectionTarget target = Urls.target(url);
    assertThat(
            List.of(target.toString(), target.credential().current().reveal(), target.tls().mode()))
        .containsExactly(shown, password, mode);
  }

  @ParameterizedTest
  @CsvSource({
    "redis://h/shop,is a number",
    "rediss://h?sslmode=prefer,asks for TLS",
    "redis+sentinel://h,names the primary",
    "rediss://h?ssl_ciphers=k,ssl_ciphers"
  })
  void whatCannotBeHonouredIsRefusedByName(String url, String cause) {
    assertThatThrownBy(() -> Urls.target(url)).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "user:1 user:2 user:settings,user:* user:settings",
    "app:v2:order:1 app:v2:order:2,app:v2:order:*",
    "session_8f3a session_aa01 key1 key22,key* session_*",
    "s:deadbeef-0000-4000 s:abcdefab-1111-4000,s:*",
    "mail:a@example.com:n mail:b@example.org:n,mail:*:n",
    "{user:1}:cart {user:2}:cart,{user:*:cart",
    "u:a u:b u:c u:d u:e u:f u:g u:h u:i u:j u:k u:l u:m,u:*",
    "config:mail config:tax,config:mail config:tax"
  })
  void keysAreGroupedByWhatVariesInThem(String keys, String groups) {
    assertThat(KeyPatterns.group(List.of(keys.split(" ", -1))).keySet())
        .containsExactly(groups.split(" ", -1));
  }

  @Test
  void theAdvisedRulesLeaveOutWhatVersionSevenZeroRejects() {
    assertThat(Rights.readerRules("7.0.15")).doesNotContain("no-touch");
    assertThat(Rights.readerRules("7.2.0")).contains("no-touch");
  }
}
