package mailsift.tools.soak;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import mailsift.model.LabelSource;
import mailsift.model.TrainingExample;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.CliRunner;
import mailsift.testing.UserClient.StoredMessage;
import mailsift.tools.Checklist;
import mailsift.tools.soak.TrafficGenerator.ExpectedState;

/** Compares the server and the database with the expected state of each generated message. */
final class FinalStateVerifier {
  private final TrafficGenerator traffic;
  private final List<StoredMessage> storedMessages;
  private final CliRunner cli;
  private final Checklist checklist = new Checklist();

  FinalStateVerifier(TrafficGenerator traffic, List<StoredMessage> storedMessages, CliRunner cli) {
    this.traffic = traffic;
    this.storedMessages = storedMessages;
    this.cli = cli;
  }

  /** Prints the result of each check, and returns 0 if all passed and otherwise 1. */
  int verifyState() {
    System.out.printf(
        "traffic: %d messages, %d corrections, %d flags set%n",
        traffic.expectedStates.size(),
        sumOverMessages(expected -> expected.correctionCount),
        traffic.flagChangeCount);
    checkNoMessage("lost", (expected, undeleted) -> undeleted.isEmpty());
    checkNoMessage("duplicated", (expected, undeleted) -> undeleted.size() > 1);
    checkNoMessage(
        "modified",
        (expected, undeleted) -> undeleted.stream().anyMatch(copy -> !isIntact(expected, copy)));
    checkNoMessage(
        "in the wrong folder",
        (expected, undeleted) ->
            undeleted.stream().anyMatch(copy -> !copy.folder().equals(expected.folder)));
    checkNoMessage(
        "wrong number of deleted copies",
        (expected, undeleted) ->
            findCopies(expected).size() - undeleted.size() != expected.deletedCopyCount);
    try (AccountDatabase database = cli.openDatabase()) {
      checkNoMessage(
          "corrections not trained",
          (expected, undeleted) -> expected.correctionCount > 0 && !isTrained(expected, database));
    }
    checkEqual(
        "corrections",
        cli.getStatusCounts().corrections(),
        sumOverMessages(expected -> expected.correctionCount));
    checkEqual(
        "moves",
        cli.getStatusCounts().moved(),
        sumOverMessages(expected -> expected.moved ? 1 : 0));
    CliRunner.Result checkResult = cli.run("check");
    System.out.print(checkResult.out());
    checkEqual("exit status of check", checkResult.exitStatus(), 0);
    return checklist.getExitStatus();
  }

  private static boolean isIntact(ExpectedState expected, StoredMessage copy) {
    return copy.text().equals(expected.message.text())
        && copy.flags().equals(expected.flags)
        && copy.internalDate().equals(expected.received);
  }

  private static boolean isTrained(ExpectedState expected, AccountDatabase database) {
    TrainingExample example = database.getExamples().find(expected.message.computeFingerprint());
    return example != null
        && example.source() == LabelSource.SPAM_CORRECTION
        && example.label().isSpam() == expected.folder.equals("Junk")
        && example.update() != null;
  }

  private void checkNoMessage(
      String description, BiPredicate<ExpectedState, List<StoredMessage>> isViolation) {
    List<ExpectedState> violations =
        traffic.expectedStates.stream()
            .filter(expected ->
                isViolation.test(
                    expected,
                    findCopies(expected).stream().filter(StoredMessage::isNotDeleted).toList()))
            .toList();
    checkEqual(description, violations.size(), 0);
    violations.forEach(
        expected -> System.out.printf("  %s: %s%n", expected.message, describeCopies(expected)));
  }

  private List<String> describeCopies(ExpectedState expected) {
    return findCopies(expected).stream()
        .map(copy -> "%s %s %s".formatted(copy.folder(), copy.uid(), copy.flags()))
        .toList();
  }

  private void checkEqual(String description, long actual, long expected) {
    checklist.check(actual == expected, "%s: %d (expected %d)", description, actual, expected);
  }

  private List<StoredMessage> findCopies(ExpectedState expected) {
    return storedMessages.stream().filter(stored -> stored.isCopyOf(expected.message)).toList();
  }

  private int sumOverMessages(ToIntFunction<ExpectedState> counter) {
    return traffic.expectedStates.stream().mapToInt(counter).sum();
  }
}
