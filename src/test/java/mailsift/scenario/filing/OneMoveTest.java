package mailsift.scenario.filing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mailsift.model.ExampleRepository;
import mailsift.model.TrainingExample;
import mailsift.persistence.AccountDatabase;
import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One user move starts or stops the filing of a list. The account has no spam examples. */
class OneMoveTest extends AbstractFilingScenario {
  private List<SyntheticMessage> backlog;

  @BeforeEach
  void seedBacklog() throws Exception {
    client.createFolders("Java");
    addSentMessage();
    backlog = SyntheticMessage.createMany(40, () -> createPost("java", "a@one.example"));
    for (SyntheticMessage post : backlog) {
      client.deliver(post, "\\Seen");
    }
    cli.set("folder.sort", "Java, Later").runCycle();
  }

  @Test
  void filesListAfterOneMoveAndStopsAfterOneMoveBack() throws Exception {
    client.moveMessage(backlog.getFirst(), "INBOX", "Java");

    SyntheticMessage post = deliverAndAssertFiled(createPost("java", CORRESPONDENT), "Java");
    deliverAndAssertInInbox(createPost("rust", "c@three.example"));
    deliverAndAssertInInbox(SyntheticMessage.createHam().withSender("a@one.example"));
    deliverAndAssertInInbox(
        createPost("java", "b@two.example").withHeader("References: " + SENT_MESSAGE_ID));
    assertThat(runExplain(post)).contains("since you filed mail from its list or sender there");
    assertInFolders(backlog.getLast(), "INBOX");

    client.moveMessage(post, "Java", "INBOX");

    deliverAndAssertInInbox(createPost("java", "b@two.example"));
  }

  @Test
  void stopsAfterMoveBackOfMessageThatWasCorrectedOutOfJunk() throws Exception {
    client.moveMessage(backlog.getFirst(), "INBOX", "Java");
    SyntheticMessage post = client.addToFolder("Junk", createPost("java", "b@two.example"));
    cli.runCycle();
    client.moveMessage(post, "Junk", "INBOX");
    deliverAndAssertFiled(createPost("java", "c@three.example"), "Java");
    client.moveMessage(post, "INBOX", "Java");
    cli.runCycle();

    client.moveMessage(post, "Java", "INBOX");

    deliverAndAssertInInbox(createPost("java", "c@three.example"));
    try (AccountDatabase database = cli.openDatabase()) {
      ExampleRepository examples = database.getExamples();
      TrainingExample example = examples.find(post.computeFingerprint());
      assertThat(examples.findCorrectionsBySender(example.sender().keyHash()))
          .containsExactly(example);
    }
  }

  @Test
  void followsFirstMessageOfNewFolderAgainstEarlierMove() throws Exception {
    client.moveMessage(backlog.getFirst(), "INBOX", "Java");
    deliverAndAssertFiled(createPost("java", "b@two.example"), "Java");

    client.createFolders("Later");
    client.moveMessage(backlog.getLast(), "INBOX", "Later");

    deliverAndAssertFiled(createPost("java", "b@two.example"), "Later");
  }

  @Test
  void followsMessageThatWasMovedBeforeItsFolderWasConfigured() throws Exception {
    client.createFolders("Reading");
    client.moveMessage(backlog.getFirst(), "INBOX", "Reading");
    deliverAndAssertInInbox(createPost("java", "b@two.example"));

    cli.set("folder.sort", "Reading");

    deliverAndAssertFiled(createPost("java", "b@two.example"), "Reading");
  }
}
