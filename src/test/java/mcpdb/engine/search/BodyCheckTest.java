package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.text.Glob;
import mcpdb.json.JsonTrees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the kinds of field that not every test server has. */
class BodyCheckTest {
  private static final String MAPPING =
      """
      {"runtime":{"domain":{"type":"keyword","script":{"source":"emit(doc['email'].value)"}}},
       "properties":{"email":{"type":"keyword"},"city":{"type":"keyword"},"place":{"type":"geo_point"},
        "labels":{"type":"flattened"},"tags":{"type":"flattened"},"phone":{"type":"keyword"},
        "tel":{"type":"alias","path":"phone"},
        "next":{"type":"completion","contexts":[{"name":"by","type":"category","path":"email"}]}}}""";

  private static void check(String body) {
    List<Glob> rules = Stream.of("email", "labels.ssn", "place.lat", "tel").map(Glob::new).toList();
    Scope scope =
        new Scope(
            "some", Map.of("some", new MaskedFields(rules, JsonTrees.parse(MAPPING))), List.of());
    new BodyCheck(scope, true, other -> scope).check(JsonTrees.parse(body.replace('\'', '"')));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sort':'domain'}",
        "{'fields':['dom*']}",
        "{'sort':'phone'}",
        "{'query':{'term':{'labels':'a'}}}",
        "{'aggs':{'a':{'terms':{'field':'labels._keyed'}}}}",
        "{'sort':{'_geo_distance':{'place':[0,0]}}}",
        "{'suggest':{'a':{'prefix':'a','completion':{'field':'next'}}}}",
        "{'suggest':{'a':{'phrase':{'field':'city','collate':{'query':{'source':'{}'}}}}}}",
        "{'query':{'wrapper':{'query':'LS0tCnRlcm06IHtlbWFpbDogYX0='}}}",
        "{'aggs':{'a':{'filters':{'filters':{'match':{'wrapper':{'query':'eyJ0ZXJtIjp7ImVtYWlsIjoxfX0='}}}}}}}",
        "{'query':{'a_plugins_query':{'over':'email'}}}"
      })
  void everyWayToAMaskedValueIsRefused(String body) {
    assertThatThrownBy(() -> check(body)).hasMessageContaining("masked");
  }

  @Test
  void aQueryStringWithoutFieldsIsToldWhatToAdd() {
    assertThatThrownBy(() -> check("{'query':{'query_string':{'query':'city:Oslo'}}}"))
        .hasMessageContainingAll("Add \"fields\"", "\"default_field\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'query':{'term':{'tags.email':'email'}},'fields':['email'],'_source':['email']}",
        "{'query':{'match':{'wrapper':{'query':'paper'}}}}",
        "{'query':{'query_string':{'query':'email AND tags.email:a*','default_field':'city'}}}",
        "{'aggs':{'a':{'terms':{'field':'city'},'aggs':{'email':{'bucket_script':{'script':'1'}}}}}}"
      })
  void aMaskedFieldsNameMayStandWhereItReadsNothing(String body) {
    assertThatCode(() -> check(body)).doesNotThrowAnyException();
  }
}
