package mcpdb.validation.keyvalue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import mcpdb.domain.error.ErrorKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadOnlyCommandValidatorTest {
  private static Command validate(String line) {
    return ReadOnlyCommandValidator.validate(List.of(line.split(" ", -1)));
  }

  @ParameterizedTest
  @CsvSource({
    "json.get doc $.a,JSON.GET doc $.a",
    "config get maxmemory,CONFIG GET maxmemory",
    "XREAD STREAMS block 0,XREAD STREAMS block 0",
    "FT.SEARCH books tea,FT.SEARCH books tea",
    "ts.range t - +,TS.RANGE t - +",
    "bytes(0x47455400ff) k,GET k"
  })
  void aReadIsSentUnderTheNameThatWasJudged(String line, String sent) {
    assertThat(validate(line)).hasToString(sent);
  }

  @ParameterizedTest
  @CsvSource({
    "KEYS user:*,SCAN 0 MATCH user:* COUNT 1000",
    "SELECT 2,use_database",
    "SELECT * FROM users,is SQL",
    "ZUNIONSTORE d 1 z,Use ZUNION.",
    "PFMERGE a b,PFCOUNT",
    "LMOVE a b LEFT LEFT,LRANGE",
    "TS.ADD t 1 1,TS. takes GET",
    "BLPOP q 0,LRANGE",
    "SORT l,SORT_RO",
    "EVAL_RO x 0,one by one",
    "MONITOR,slow_queries",
    "SUBSCRIBE c,PUBSUB CHANNELS",
    "ACL LIST,ACL WHOAMI",
    "acl getuser default,ACL WHOAMI",
    "CONFIG GET requirepass,secret",
    "CONFIG GET port MASTERAUTH,secret",
    "CONFIG SET port 1,CONFIG takes GET",
    "CLIENT REPLY OFF,CLIENT takes LIST",
    "MEMORY PURGE,USAGE",
    "HGETAL h,Closest: HGETALL",
    "JSON.SET k $ 1,only reads",
    "XREAD block 0 STREAMS s $,Leave BLOCK out",
    "XREAD bytes(0x424c4f434b00) 0 STREAMS s $,Leave BLOCK out",
    "bytes(0x534554) k v,SET is not",
    "FT.AGGREGATE i * WITHCURSOR,LIMIT"
  })
  void aRefusalNamesTheWayToDoTheRead(String line, String advice) {
    assertThatThrownBy(() -> validate(line))
        .hasMessageContaining(advice)
        .hasFieldOrPropertyWithValue("kind", ErrorKind.REFUSED);
  }

  @Test
  void aLoggedCommandLosesItsPassword() {
    for (Command logged :
        List.of(
            Command.of("auth", "u", "pw"),
            Command.of("HELLO", 3, "AUTH", "u", "pw"),
            Command.of("ACL", "SETUSER", "u", ">pw"),
            Command.of("MIGRATE", "h", 1, "k", 0, 1, "AUTH", "pw"))) {
      assertThat(ServerSecrets.withoutPasswords(logged)).hasToString(logged.name() + " ***");
    }
  }

  @Test
  void anyBytesComeBackFromTheirSpellingAndFromTheirName() {
    Random random = new Random(7);
    List<String> pieces = List.of("bytes(0x", ")", "00", "f", " ", "*", ":", "户", "\n");
    for (int i = 0; i < 20_000; i++) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (int left = random.nextInt(5); left > 0; left--) {
        bytes.writeBytes(
            random.nextInt(5) == 0
                ? new byte[] {(byte) random.nextInt()}
                : pieces.get(random.nextInt(pieces.size())).getBytes(UTF_8));
      }
      String spelt = BinaryText.of(bytes.toByteArray());
      assertThat(BinaryText.bytes(spelt))
          .isEqualTo(bytes.toByteArray())
          .isEqualTo(BinaryText.bytes(BinaryText.name(spelt)));
    }
  }
}
