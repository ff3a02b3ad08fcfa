package mcpdb.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.validation.document.ShellJson;
import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExtendedJsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\":[1,{\"b\":2.5},[]],\"c\":{},\"\":\"\",\"d\":[true,null]}",
        "{\"नमस्ते 😀\":\"ที่ 😀 \\\"\\\\ \\n \\u0001\",\": \":\" \",\" \":\": \"}",
        "{\"a\":9007199254740991,\"b\":{\"$numberLong\":\"-9007199254740992\"}}",
        "{\"a\":{\"$numberDouble\":\"NaN\"},\"b\":{\"$numberDouble\":\"2.0E23\"},\"c\":-0.0}",
        "{\"a\":{\"$date\":\"1969-07-20T20:17:00Z\"},\"b\":{\"$date\":{\"$numberLong\":\"253402300800000\"}}}",
        "{\"a\":{\"$uuid\":\"00112233-4455-6677-8899-aabbccddeeff\"}}",
        "{\"a\":{\"$binary\":{\"base64\":\"AP8=\",\"subType\":\"04\"}}}",
        "{\"a\":{\"$regularExpression\":{\"pattern\":\": \",\"options\":\"i\"}},\"b\":{\"$symbol\":\" \"}}",
        "{\"a\":{\"$timestamp\":{\"t\":4294967295,\"i\":1}},\"b\":{\"$undefined\":true}}",
        "{\"a\":{\"$code\":\"f(a, b)\",\"$scope\":{\"a\":1}},\"b\":{\"$minKey\":1}}",
        "{\"a\":{\"$dbPointer\":{\"$ref\":\"c\",\"$id\":{\"$oid\":\"65e1a0000000000000000001\"}}}}"
      })
  void aDocumentIsPrintedCompactlyAndAsItWasWritten(String json) {
    BsonDocument document = ShellJson.document("filter", json);
    assertThat(ExtendedJson.write(document)).isEqualTo(json);
    assertThat(ExtendedJson.write(Documents.doc("in", document)))
        .isEqualTo("{\"in\":" + json + "}");
  }
}
