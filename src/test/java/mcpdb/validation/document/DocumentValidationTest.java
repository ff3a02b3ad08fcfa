package mcpdb.validation.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentValidationTest {
  private static BsonDocument command(String pipeline) {
    return new BsonDocument("aggregate", new BsonString("c"))
        .append("pipeline", ShellJson.parse("pipeline", pipeline));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      2147483648 | {$numberLong: '2147483648'}
      9007199254740993 | {$numberLong: '9007199254740993'}
      9223372036854775809 | {$numberDecimal: '9223372036854775809'}
      9007199254740993.0 | {$numberDecimal: '9007199254740993.0'}
      0.1 | {$numberDouble: '0.1'}
      0.10000000000000001 | {$numberDouble: '0.1'}
      1e400 | {$numberDecimal: '1E+400'}
      NumberLong(9007199254740993) | {$numberLong: '9007199254740993'}
      NumberDecimal('19.90') | {$numberDecimal: '19.90'}
      new Date('2024-03-01') | {$date: '2024-03-01T00:00:00Z'}
      ISODate("2024-03-01 08:00+0800") | {$date: '2024-03-01T00:00:00Z'}
      {$date: 1709251200000} | {$date: '2024-03-01T00:00:00Z'}
      Timestamp({t: 1, i: 2}) | {$timestamp: {t: 1, i: 2}}
      /^a[/]\\d/gi | {$regularExpression: {pattern: '^a[/]\\\\d', options: 'i'}}
      {名.b: [1, 'x',], /* why */ $type: 'string',} | {'名.b': [1, 'x'], $type: 'string'}
      """)
  void theShellsLiteralsAreReadAndNoNumberIsRounded(String text, String expected) {
    assertThat(ShellJson.parse("filter", text))
        .isEqualTo(BsonDocument.parse("{v: " + expected + "}").get("v"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{a: 1, \"\\u0061\": 2}",
        "{a: 1} {$out: 'c'}",
        "{a: 1",
        "{a: b}",
        "{a: '\\d'}",
        "{'a\\u0000': 1}",
        "{a: ObjectId('1')}",
        "{a: ISODate('2024-13-01')}",
        "{a: NumberInt(1.5)}",
        "{a: {$binary: 1}}",
        "{a: 0.12345678901234567890123456789012345678}",
        "db.c.find({})",
        "[1]"
      })
  void textThatCouldBeMisreadIsInvalid(String text) {
    assertThatThrownBy(() -> ShellJson.document("filter", text))
        .isInstanceOfSatisfying(
            ToolException.class,
            e -> assertThat(e.reply()).startsWith("Invalid argument: filter "));
  }

  @Test
  void mangledTextIsReadOrRejectedWithAReason() {
    String valid =
        "[{$match:{a:{$in:[1.5e3,/x[/]/i,'\\u00e9',ISODate('2024-03-01T01:02Z'),BinData(4,'AP8='),{$timestamp:{t:1,i:2}},{$binary:{base64:'AA==',subType:'00'}},{$code:'f',$scope:{}}]}}}]";
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(valid);
      int at = random.nextInt(text.length());
      text.replace(
          at, at + random.nextInt(4), String.valueOf(valid.charAt(random.nextInt(valid.length()))));
      try {
        ShellJson.parse("pipeline", text.toString());
        read++;
      } catch (ToolException e) {
        assertThat(e.kind()).isEqualTo(ErrorKind.INVALID_ARGUMENT);
      }
    }
    assertThat(read).isPositive();
  }

  @Test
  void limitsAreAboveRealUseAndAreStated() {
    assertThat(ShellJson.parse("filter", "[" + "9007199254740993,".repeat(60_000) + "]").asArray())
        .hasSize(60_000);
    assertThatThrownBy(() -> ShellJson.parse("filter", "[".repeat(100_000)))
        .hasMessageContaining("nested more than");
    assertThatThrownBy(() -> ShellJson.parse("filter", " ".repeat(ShellJson.MAX_LENGTH + 1)))
        .hasMessageContaining("longer than");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{$out: 'c'}]",
        "[{\"$\\u006derge\": 'c'}]",
        "[{$match: {}, $out: 'c'}]",
        "[{$changeStream: {}}]",
        "[{$facet: {a: [{$out: 'c'}]}}]",
        "[{$lookup: {pipeline: [{$unionWith: {pipeline: [{$merge: 'c'}]}}]}}]",
        "[{$rankFusion: {input: {pipelines: {a: [{$out: 'c'}]}}}}]"
      })
  void eachLayerAloneStopsAWrite(String pipeline) {
    BsonDocument command = command(pipeline);
    assertThatThrownBy(() -> OperatorGuard.check(command)).isInstanceOf(ToolException.class);
    assertThatThrownBy(() -> CommandAllowlist.check(command)).isInstanceOf(ToolException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{$match: {$or: [{$where: '1'}]}}]",
        "[{$set: {a: [{$function: {}}]}}]",
        "[{$group: {_id: 1, a: {$accumulator: {}}}}]"
      })
  void javaScriptIsRefusedAtAnyDepth(String pipeline) {
    assertThatThrownBy(() -> OperatorGuard.check(command(pipeline)))
        .hasMessageContaining("runs JavaScript");
  }

  @Test
  void anUnknownStageIsRefusedWithTheClosestKnownOne() {
    assertThatThrownBy(() -> CommandAllowlist.check(command("[{$macth: {}}]")))
        .hasMessageContaining("Closest: $match");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "[{$match: {note: '$out', out: 1, pipeline: [1]}}]",
        "[{$project: {a: {$mergeObjects: ['$where', '$function']}}}]",
        "[{$unionWith: 'c'}, {$lookup: {from: 'c', as: 'a', pipeline: [{$facet: {a: [{$count: 'n'}]}}]}}]"
      })
  void ordinaryReadsPass(String pipeline) {
    assertThatCode(() -> CommandAllowlist.check(OperatorGuard.check(command(pipeline))))
        .doesNotThrowAnyException();
  }
}
