package mailsift.scenario.provider;

import static java.util.stream.Collectors.joining;
import static mailsift.testing.DaemonProcess.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import mailsift.scenario.AbstractDovecotScenario;
import mailsift.testing.CliRunner;
import mailsift.testing.ProxyConnection;
import mailsift.testing.SyntheticMessage;
import mailsift.testing.UserClient.StoredMessage;
import org.eclipse.angus.mail.imap.protocol.UIDSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that permanently fail on particular messages, and outages with the same responses. */
class UnreadableMessageTest extends AbstractDovecotScenario {
  private static final String CONTENT_FETCH = "UID FETCH .*BODY";
  private static final String YAHOO_RESPONSE =
      "NO [UNAVAILABLE] UID FETCH Server error while fetching messages";

  enum Failure {
    UNAVAILABLE,
    NO_DATA,
    INVALID_DATE
  }

  @BeforeEach
  void seedAccount() throws Exception {
    seedAndSync();
  }

  @ParameterizedTest
  @EnumSource
  void skipsUnreadableMessagesOnOneConnection(Failure failure) throws Exception {
    SyntheticMessage earlierSpam = client.deliver(SyntheticMessage.createSpam());
    List<Long> unreadableUids = deliverSpam(13);
    SyntheticMessage laterSpam = client.deliver(SyntheticMessage.createSpam());
    injectFailure(failure, unreadableUids);
    int initialLoginCount = countLogins();

    String log = cli.runCycle();

    assertInFolders(earlierSpam, "Junk");
    assertInFolders(laterSpam, "Junk");
    assertThat(unreadableUids)
        .allSatisfy(uid -> assertThat(log).containsOnlyOnce("cannot read UID " + uid + " "));
    assertThat(countLogins()).isEqualTo(initialLoginCount + 1);
    assertThat(cli.runSuccessfully("check").out())
        .contains("warning messages     The server cannot read 3 recent messages in INBOX");
  }

  @Test
  void daemonRetriesUnreadableMessageLessOftenThanItSyncs() throws Exception {
    List<Long> unreadableUids = deliverSpam(1);
    injectFailure(Failure.UNAVAILABLE, unreadableUids);

    startDaemon();

    waitUntil().until(() -> cli.getStatus().get("passes").getAsLong() >= 10);
    assertThat(cli.getState()).isEqualTo("ok");
    assertThat(proxy.findCommands("UID FETCH " + unreadableUids.getFirst() + " .*BODY"))
        .hasSizeBetween(2, 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {YAHOO_RESPONSE, "NO Server Unavailable. 15", "BAD Request is throttled."})
  void quarantinesNoMessageDuringOutage(String response) throws Exception {
    deliverSpam(5);
    proxy.injectBefore(CONTENT_FETCH, connection -> connection.sendResponse(response));
    int initialLoginCount = countLogins();

    CliRunner.Result result = cli.run("run", "--once");

    assertThat(result.err()).contains("temporarily unable").doesNotContain("cannot read UID");
    assertThat(countLogins()).isEqualTo(initialLoginCount + 1);
    assertThat(cli.run("check").out()).contains("FAILED  messages");
    proxy.clearFaults();
    cli.runCycle();
    assertThat(client.listMessages("INBOX")).hasSize(SEED_HAM_COUNT);
  }

  @Test
  void limitsReconnectsWhenEveryFetchEndsConnection() throws Exception {
    deliverSpam(20);
    proxy.injectBefore(CONTENT_FETCH, ProxyConnection::disconnect);
    int initialLoginCount = countLogins();

    assertThat(cli.run("run", "--once").err())
        .contains("Lost the connection")
        .doesNotContain("cannot read UID");
    assertThat(countLogins() - initialLoginCount).isLessThanOrEqualTo(5);
  }

  @Test
  void logsNothingForMessageThatIsExpungedBeforeItsFetch() throws Exception {
    SyntheticMessage ham = client.deliver(SyntheticMessage.createHam());
    proxy.injectOnceBefore(
        CONTENT_FETCH,
        connection -> {
          client.expunge("INBOX", ham);
          connection.sendResponse("OK Fetch completed");
        });

    assertThat(cli.runCycle()).doesNotContain("cannot read");
    assertThat(proxy.findCommands("UID SEARCH UID")).isNotEmpty();
  }

  private List<Long> deliverSpam(int count) throws Exception {
    for (SyntheticMessage spam : SyntheticMessage.createMany(count, SyntheticMessage::createSpam)) {
      client.deliver(spam);
    }
    List<Long> uids = client.listMessages("INBOX").stream().map(StoredMessage::uid).toList();
    return uids.subList(uids.size() - count, uids.size());
  }

  /** The UIDs of the other folders are lower than {@code uids}, so they are unaffected. */
  private void injectFailure(Failure failure, List<Long> uids) {
    if (failure == Failure.INVALID_DATE) {
      String uidPattern = uids.stream().map(String::valueOf).collect(joining("|"));
      proxy.rewriteResponses((_, line) ->
          line.replaceFirst("(UID (" + uidPattern + ") INTERNALDATE) \"[^\"]*\"", "$1 NIL"));
      return;
    }
    proxy.injectBefore(
        CONTENT_FETCH,
        connection -> {
          String[] words = connection.getCommand().split(" ", 4);
          long[] requestedUids = UIDSet.toArray(UIDSet.parseUIDSets(words[2]));
          long[] readableUids =
              LongStream.of(requestedUids).filter(uid -> !uids.contains(uid)).toArray();
          if (failure == Failure.UNAVAILABLE && readableUids.length < requestedUids.length) {
            connection.sendResponse(YAHOO_RESPONSE);
          } else if (readableUids.length == 0) {
            connection.sendResponse("OK FETCH completed.");
          } else {
            words[2] = UIDSet.toString(UIDSet.createUIDSets(readableUids));
            connection.replaceCommand(String.join(" ", words));
          }
        });
  }

  private int countLogins() {
    return proxy.findCommands("AUTHENTICATE|LOGIN").size();
  }
}
