package mailsift.scenario.filing;

import mailsift.scenario.sync.AbstractInMemoryScenario;
import mailsift.testing.SyntheticMessage;

/** Creates bulk mail, and asserts where a sync cycle files it. */
abstract class AbstractFilingScenario extends AbstractInMemoryScenario {
  static final String CORRESPONDENT = "ada@friends.example";
  static final String SENT_MESSAGE_ID = "<question@home.example>";

  static SyntheticMessage createPost(String list, String author) {
    return SyntheticMessage.createListPost()
        .withSender(author)
        .withHeader("List-Id: <" + list + ".lists.example>")
        .withHeader("List-Post: <mailto:" + list + "@lists.example>");
  }

  static SyntheticMessage createNewsletter(String sender) {
    return SyntheticMessage.createReceipt()
        .withSender(sender)
        .withHeader("List-Unsubscribe: <https://news.example/leave>");
  }

  /** Adds a sent message to {@link #CORRESPONDENT} and to the list "java". */
  void addSentMessage() throws Exception {
    client.createFolders("Sent");
    client.addToFolder(
        "Sent",
        SyntheticMessage.createHam()
            .withSender("me@home.example")
            .withHeader("To: java@lists.example, " + CORRESPONDENT)
            .withHeader("Message-ID: " + SENT_MESSAGE_ID));
  }

  String runExplain(SyntheticMessage message) {
    return cli.runSuccessfully("explain", cli.writeFile("message.eml", message.text())).out();
  }
}
