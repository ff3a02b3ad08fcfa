package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.testing.SharedData;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.api.Test;

/** What layer one must do in every SQL dialect. It needs no server. */
public interface SyntaxContract {
  /** As the files of cases name it. */
  String dialect();

  SqlSyntax syntax();

  /** The refusal's text, or empty if the statement passes. */
  default Optional<String> refusal(String sql) {
    return refusal(new ReadOnlyQueryValidator(syntax(), Set.of()), sql);
  }

  private static Optional<String> refusal(ReadOnlyQueryValidator validator, String sql) {
    try {
      validator.validate(sql);
      return Optional.empty();
    } catch (ToolException e) {
      return Optional.of(e.reply());
    }
  }

  @Test
  default void everyUnsafeCaseIsRefused() {
    assertThat(SharedData.cases("refused", dialect()))
        .isNotEmpty()
        .allSatisfy(
            sql -> assertThat(refusal(sql).orElse("passed")).as(sql).startsWith("Refused: "));
  }

  @Test
  default void everyOrdinaryCasePasses() {
    assertThat(SharedData.cases("allowed", dialect()))
        .isNotEmpty()
        .allSatisfy(sql -> assertThat(refusal(sql)).as(sql).isEmpty());
  }

  @Test
  default void fewerThanOneInAThousandPublicReadsIsRefused() {
    List<String> reads =
        Stream.of("defog", "pg-regress", "spider")
            .flatMap(
                file ->
                    SharedData.statements(SharedData.read("reads/" + file + ".jsonl"), dialect())
                        .stream())
            .toList();
    assumeTrue(!reads.isEmpty(), "there are no public reads in this dialect");
    ReadOnlyQueryValidator validator = new ReadOnlyQueryValidator(syntax(), Set.of());
    List<String> refused =
        reads.stream()
            .flatMap(
                sql ->
                    refusal(validator, sql)
                        .map(reason -> Texts.brief(sql, 200) + "\n  " + reason + "\n")
                        .stream())
            .toList();
    System.out.println(
        dialect() + ": " + refused.size() + " of " + reads.size() + " public reads refused");
    assertThat(refused.size() * 1000).as("%s", refused).isLessThan(reads.size());
  }
}
