package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ReadOnlyCommandValidator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The test servers lack the JSON, search and time series modules, so their replies are given here.
 */
class ModuleMasksTest {
  private static final KeyRules RULES =
      new KeyRules(
          new Masks(
              List.of(
                  new Rule("user:*.contact.email", "DB_MASK", ""),
                  new Rule("session:*.*", "DB_MASK", "")),
              List.of(new Rule("secret:*", "DB_HIDE", "")),
              true),
          "0");

  /** An index is named for the prefix that it covers. */
  private static final MaskGate GATE =
      new MaskGate(
          RULES,
          info ->
              new Response(
                  List.of("index_definition", List.of("prefixes", List.of(info.word(1))))));

  private static List<String> items(String line, Object reply) {
    Command command = ReadOnlyCommandValidator.validate(List.of(line.split(" ", -1)));
    GATE.check(command);
    return Replies.items(command, new ReplyMask(RULES).apply(command, new Response(reply)))
        .toList();
  }

  @Test
  void aDocumentsMemberIsMaskedFromWhicheverPathItIsRead() {
    assertThat(
            items("JSON.GET user:1", "{\"contact\":[{\"email\":\"a\",\"n\":1},{\"email\":null}]}"))
        .containsExactly("{\"contact\":[{\"email\":\"***\",\"n\":1},{\"email\":null}]}");
    assertThat(items("JSON.GET user:1 $.contact[0].email", "[\"a\"]")).containsExactly("[\"***\"]");
    assertThat(items("JSON.GET user:1 contact", "{\"email\":5}"))
        .containsExactly("{\"email\":\"***\"}");
    assertThat(items("JSON.GET open .api_key", "\"a\"")).containsExactly("\"***\"");
    assertThat(items("JSON.MGET open session:1 session:2 .", Arrays.asList("1", "{\"a\":1}", null)))
        .containsExactly("1", "\"***\"", "null");
  }

  @Test
  void aSearchOfOtherKeysRunsWithItsCredentialsMasked() {
    assertThat(
            items("FT.SEARCH shop: *", List.of(1L, "shop:1", List.of("name", "a", "api_key", "b"))))
        .containsExactly("1", "\"shop:1\"", "[\"name\",\"a\",\"api_key\",\"***\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "JSON.GET user:1 $..email",
        "JSON.GET user:1 $.contact[?(@.email>'a')].n",
        "JSON.GET user:1 $.a $.contact.email",
        "JSON.MGET open user:1 $.*",
        "JSON.STRLEN user:1 $.contact.email",
        "JSON.DEBUG MEMORY user:1 .contact.email",
        "JSON.ARRINDEX user:1 $.contact {}",
        "JSON.OBJKEYS session:1",
        "FT.SEARCH user: *",
        "FT.AGGREGATE se *",
        "FT.TAGVALS secret:a tag",
        "FT.SUGGET session:1 a",
        "TS.MGET FILTER a=b",
        "TS.GET session:1",
        "BF.EXISTS session:1 a"
      })
  void aReadThatCouldDependOnProtectedDataIsRefused(String line) {
    assertThatThrownBy(() -> items(line, ""))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining("masked");
  }
}
