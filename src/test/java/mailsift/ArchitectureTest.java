package mailsift;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Enforces the package diagram in docs/code.md, which it reads so that the two cannot differ. */
class ArchitectureTest {
  private static final JavaClasses MAIN_CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("mailsift");
  private static final String CORE =
      "mail token classifier model mailstore state sort sort.move explain";
  private static final int MAX_FILES_PER_PACKAGE = 30;

  /** One line of the diagram: {@code NAME -> DEPENDENCY DEPENDENCY ...}. */
  record PackageRule(String name, String allowedDependencies) {}

  static List<PackageRule> readPackageRules() throws IOException {
    return Files.readAllLines(Path.of("docs/code.md")).stream()
        .filter(line -> line.matches("[a-z0-9.]+ +->( [a-z0-9.]+)*"))
        .map(line -> line.split(" +-> ?", -1))
        .map(sides -> new PackageRule(sides[0], sides[1]))
        .toList();
  }

  @Test
  void diagramListsEveryPackageAndRootPackageIsEmpty() throws IOException {
    assertThat(MAIN_CLASSES.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(
            readPackageRules().stream().map(rule -> "mailsift." + rule.name()).toList());
  }

  @ParameterizedTest
  @MethodSource("readPackageRules")
  void packageUsesOnlyListedDependencies(PackageRule rule) {
    String[] allowed = qualifyPackages("util " + rule.name() + " " + rule.allowedDependencies());
    noClasses()
        .that()
        .resideInAPackage("mailsift." + rule.name())
        .should()
        .dependOnClassesThat(resideInAPackage("mailsift..").and(resideOutsideOfPackages(allowed)))
        .check(MAIN_CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "org.eclipse.angus.., imap imap.response",
    "jakarta.mail.., imap demo",
    "java.sql.., persistence persistence.h2",
    "org.h2.., persistence persistence.h2",
    "org.flywaydb.., persistence",
    "org.apache.james.., mime",
    "org.jsoup.., mime mime.css",
    "org.htmlunit.., mime",
    "org.mozilla.., mime",
    "com.google.common.., mail",
    "picocli.., cli cli.format cli.setup",
    "com.nimbusds.., oauth",
    "com.icegreen.., demo",
    "com.samskivert.., report",
    "io.prometheus.., metrics",
  })
  void libraryIsUsedOnlyByListedPackages(String library, String packageNames) {
    noClasses()
        .that()
        .resideOutsideOfPackages(qualifyPackages(packageNames))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN_CLASSES);
  }

  @Test
  void onlyOnePackageUsesH2Internals() {
    noClasses()
        .that()
        .resideOutsideOfPackage("mailsift.persistence.h2")
        .should()
        .dependOnClassesThat(resideInAPackage("org.h2..").and(resideOutsideOfPackage("org.h2.api")))
        .check(MAIN_CLASSES);
  }

  @Test
  void packagesAreFreeOfCycles() {
    slices().matching("mailsift.(**)").should().beFreeOfCycles().check(MAIN_CLASSES);
  }

  @Test
  void coreUsesNoInputOutputOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage(qualifyPackages(CORE))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                "java.io..", "java.nio.file..", "java.nio.channels..", "java.net..", "org.slf4j.."))
        .orShould()
        .callMethodWhere(
            describe(
                "reads the clock",
                call -> call.getName().matches("now|system\\w*|nanoTime|currentTimeMillis")))
        .check(MAIN_CLASSES);
  }

  @Test
  void noPackageExceedsFileLimit() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      Map<Path, Long> fileCounts =
          files
              .filter(file -> file.toString().endsWith(".java"))
              .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
      assertThat(fileCounts)
          .allSatisfy((directory, fileCount) ->
              assertThat(fileCount)
                  .as("files in %s", directory)
                  .isLessThanOrEqualTo(MAX_FILES_PER_PACKAGE));
    }
  }

  private static String[] qualifyPackages(String names) {
    return Stream.of(names.strip().split(" "))
        .map(name -> "mailsift." + name)
        .toArray(String[]::new);
  }
}
