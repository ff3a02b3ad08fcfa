package mcpdb;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.net.URI;
import java.nio.file.Path;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .importPath(
              Path.of(
                  URI.create(
                      Main.class.getProtectionDomain().getCodeSource().getLocation().toString())));

  @ParameterizedTest
  @CsvSource({
    "domain,''",
    "json,''",
    "driver,''",
    "validation,''",
    "schema,''",
    "advice,''",
    "format,''",
    "engine,driver validation",
    "connection,driver",
    "config,connection calllog",
    "notes,schema",
    "tool,notes connection driver schema advice format",
    "calllog,''",
    "server,tool"
  })
  void aPackageUsesOnlyThoseBelowIt(String name, String others) {
    String[] allowed =
        SqlSyntax.words(name + " domain json " + others).stream()
            .map(each -> "mcpdb." + each + "..")
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage("mcpdb." + name + "..")
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("mcpdb..")
                .and(JavaClass.Predicates.resideOutsideOfPackages(allowed)))
        .check(SOURCE);
  }

  @Test
  void enginesShareOnlyTheSqlDriverAndOnlyTheFactoryNamesThem() {
    slices()
        .matching("mcpdb.engine.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            JavaClass.Predicates.resideInAPackage("mcpdb.engine.."),
            JavaClass.Predicates.resideInAnyPackage("mcpdb.engine.sql", "mcpdb.engine.jdbc"))
        .check(SOURCE);
    classes()
        .that()
        .resideInAPackage("mcpdb.engine..")
        .should()
        .onlyHaveDependentClassesThat(
            JavaClass.Predicates.resideInAPackage("mcpdb.engine..")
                .or(JavaClass.Predicates.type(ApplicationFactory.class)))
        .check(SOURCE);
  }

  @Test
  void theSdkStaysInTheServerAndPureLogicDoesNoIo() {
    noClasses()
        .that()
        .resideOutsideOfPackage("mcpdb.server")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.modelcontextprotocol..", "reactor..")
        .check(SOURCE);
    noClasses()
        .that()
        .resideInAnyPackage("mcpdb.validation..", "mcpdb.schema", "mcpdb.advice")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql", "java.net", "java.nio.file")
        .check(SOURCE);
  }
}
