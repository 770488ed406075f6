package mailsift.scenario.filing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mailsift.testing.SyntheticMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StarterFolderTest extends AbstractFilingScenario {
  @BeforeEach
  void configureAccount() throws Exception {
    client.createFolders("Lists", "News", "Notices");
    cli.set("folder.lists", "Lists")
        .set("folder.newsletters", "News")
        .set("folder.notifications", "Notices");
  }

  @Test
  void filesNewMailWithoutAnyExampleAndReportsTheReason() throws Exception {
    SyntheticMessage existingPost = client.deliver(createPost("java", "a@one.example"));
    cli.runCycle();

    SyntheticMessage post = deliverAndAssertFiled(createPost("java", "b@two.example"), "Lists");
    deliverAndAssertFiled(createNewsletter("weekly@news.example"), "News");
    deliverAndAssertFiled(
        SyntheticMessage.createReceipt().withHeader("Auto-Submitted: auto-generated"), "Notices");
    deliverAndAssertInInbox(SyntheticMessage.createSpam());

    assertInFolders(existingPost, "INBOX");
    assertThat(runExplain(post))
        .contains("moved it to Lists, since its headers show a post to a mailing list");
    assertThat(cli.runSuccessfully("history", "--all").out())
        .contains(
            "moved to Lists (list post)",
            "moved to News (newsletter)",
            "moved to Notices (notification)",
            "not classified");
    assertThat(cli.run("status").out()).contains("Mail is filed, but no spam is moved");
  }

  @Test
  void keepsPersonalMailAndCodesInInbox() throws Exception {
    addSentMessage();
    client.deliver(SyntheticMessage.createReceipt(), "\\Seen");
    client.deliver(SyntheticMessage.createListPost(), "\\Seen");
    seedAndSync();

    SyntheticMessage friendPost = deliverAndAssertInInbox(createPost("java", CORRESPONDENT));
    deliverAndAssertInInbox(
        createPost("java", "b@two.example").withHeader("References: " + SENT_MESSAGE_ID));
    deliverAndAssertInInbox(
        createNewsletter("no-reply@bank.example").withAppendedLine("Your code is 482913"));
    deliverAndAssertFiled(createPost("java", "Bob via Java <java@lists.example>"), "Lists");

    assertThat(runExplain(friendPost))
        .contains("stayed in INBOX, since you have written to its sender");
    assertThat(cli.runSuccessfully("history", "--all").out())
        .contains("(correspondent)", "(your thread)", "(sign-in)");
  }

  @Test
  void keepsPostOfCorrespondentInInboxAfterForgeryIsJunked() throws Exception {
    addSentMessage();
    cli.runCycle();
    SyntheticMessage forgery =
        deliverAndAssertInInbox(SyntheticMessage.createSpam().withSender(CORRESPONDENT));
    client.moveMessage(forgery, "INBOX", "Junk");

    deliverAndAssertInInbox(createPost("java", CORRESPONDENT));
  }

  @Test
  void keepsBounceOfSentMessageInInbox() throws Exception {
    addSentMessage();
    cli.runCycle();
    client.moveMessage(deliverAndAssertInInbox(createBounce("<1@x.example>")), "INBOX", "Notices");

    deliverAndAssertFiled(createBounce("<2@x.example>"), "Notices");
    deliverAndAssertInInbox(createBounce(SENT_MESSAGE_ID));
  }

  @Test
  void junksSpamWithBulkHeadersAndDoesNotTrainUnreadFiledMail() throws Exception {
    cli.set("learn.after", "0s");
    seedAndSync();

    deliverAndAssertFiled(createPost("java", "b@two.example"), "Lists");
    cli.runCycle();

    assertThat(cli.getStatusCounts().ham()).isEqualTo(SEED_HAM_COUNT);
    deliverAndAssertJunked(SyntheticMessage.createSpam().withHeader("Precedence: bulk"));
  }

  @Test
  void doesNotFileBlockedSenderWhileJunkIsEmpty() throws Exception {
    cli.set("sender.block", "news.example").runCycle();

    deliverAndAssertInInbox(createNewsletter("weekly@news.example"));
  }

  @Test
  void stopsFilingOnlyTheSenderThatWasMovedBack() throws Exception {
    cli.runCycle();
    SyntheticMessage newsletter =
        deliverAndAssertFiled(createNewsletter("weekly@news.example"), "News");

    client.moveMessage(newsletter, "News", "INBOX");

    deliverAndAssertInInbox(createNewsletter("weekly@news.example"));
    deliverAndAssertFiled(createNewsletter("daily@paper.example"), "News");
  }

  @Test
  void rejectsInboxAsStarterFolder() {
    assertThatThrownBy(cli.set("folder.lists", "inbox")::loadSettings)
        .hasMessageContainingAll("folder.lists", "other than INBOX");
    cli.set("folder.lists", "Lists");
  }

  private static SyntheticMessage createBounce(String messageId) {
    return SyntheticMessage.createReceipt()
        .withSender("MAILER-DAEMON@mx.home.example")
        .withAppendedLine("Message-ID: " + messageId);
  }
}
