package mailsift.imap;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import mailsift.mailstore.Folder;
import org.eclipse.angus.mail.iap.ConnectionException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.UID;

/**
 * Fetches the same items for a set of messages, and finds those that the server fails on. One such
 * message can fail the whole FETCH or even the connection, with the same response as an outage. So
 * a failed set is bisected, and a message is blamed only if another message can still be read.
 */
final class MessageFailureIsolator {
  /** Providers rate-limit logins. This many suffice to bisect the largest set. */
  private static final int MAX_DISCONNECT_COUNT = 12;

  private static final int MAX_PROBE_COUNT = 3;

  private final ImapSession session;
  private final Folder folder;
  private final String items;
  private final LongPredicate isKnownUnreadable;
  private final BiPredicate<Long, FetchResponse> responseHandler;
  private final BiConsumer<Long, String> failureHandler;
  private final Set<Long> pendingUids = new HashSet<>();
  private long lastReadableUid;
  private int disconnectCount;

  /**
   * @param isKnownUnreadable whether an earlier fetch has failed on a UID
   * @param responseHandler returns whether the response has the items, which completes that UID
   * @param failureHandler receives each unreadable UID and the reason
   */
  MessageFailureIsolator(
      ImapSession session,
      Folder folder,
      String items,
      LongPredicate isKnownUnreadable,
      BiPredicate<Long, FetchResponse> responseHandler,
      BiConsumer<Long, String> failureHandler) {
    this.session = session;
    this.folder = folder;
    this.items = items;
    this.isKnownUnreadable = isKnownUnreadable;
    this.responseHandler = responseHandler;
    this.failureHandler = failureHandler;
  }

  /** Passes each of {@code uids} that exists to a handler, or throws if the server is at fault. */
  void fetchAll(Collection<Long> uids) throws ProtocolException {
    pendingUids.addAll(uids);
    bisect(uids.stream().sorted().toList(), false);
    reportOmittedMessages();
  }

  /**
   * Fetches {@code uids}, which have failed before, one at a time. After a disconnect, the rest are
   * left for the next call.
   */
  void retryEach(Collection<Long> uids) throws ProtocolException {
    for (long uid : uids) {
      pendingUids.add(uid);
      session.selectForReading(folder);
      try {
        sendFetch(List.of(uid));
      } catch (ProtocolException e) {
        recoverOrRethrow(e);
        reportFailure(uid, ImapExceptionTranslator.getReason(e));
        if (disconnectCount > 0) {
          break;
        }
      }
    }
    reportOmittedMessages();
  }

  private void bisect(List<Long> uids, boolean hasFailed) throws ProtocolException {
    if (uids.isEmpty()) {
      return;
    }
    // The wait for memory before a batch can exceed the server's inactivity timeout.
    session.sendWithReconnect(() -> session.selectForReading(folder));
    try {
      sendFetch(uids);
      return;
    } catch (ProtocolException e) {
      recoverOrRethrow(e);
      if (hasFailed && uids.size() == 1 && pendingUids.containsAll(uids)) {
        if (isOutage(uids.getFirst())) {
          throw e;
        }
        reportFailure(uids.getFirst(), ImapExceptionTranslator.getReason(e));
      }
      if (disconnectCount > MAX_DISCONNECT_COUNT) {
        throw e;
      }
    }
    List<Long> remainingUids = uids.stream().filter(pendingUids::contains).toList();
    if (!remainingUids.isEmpty()) {
      // Most servers stop at the unreadable message, so the first UID is the likely cause.
      int middleIndex = Math.ceilDiv(remainingUids.size(), 2);
      bisect(remainingUids.subList(0, 1), true);
      bisect(remainingUids.subList(1, middleIndex), true);
      bisect(remainingUids.subList(middleIndex, remainingUids.size()), true);
    }
  }

  /** Returns whether the server also fails on several messages other than {@code suspectUid}. */
  private boolean isOutage(long suspectUid) throws ProtocolException {
    if (lastReadableUid > 0 && canRead(lastReadableUid)) {
      return false;
    }
    List<Long> probeUids =
        sampleUids().stream()
            .filter(uid -> uid != suspectUid && !isKnownUnreadable.test(uid))
            .limit(MAX_PROBE_COUNT)
            .toList();
    for (long uid : probeUids) {
      if (canRead(uid)) {
        lastReadableUid = uid;
        return false;
      }
    }
    return probeUids.size() > 1;
  }

  /** Returns the UIDs of the last, the first and some random messages of the folder. */
  private List<Long> sampleUids() throws ProtocolException {
    int messageCount = Math.max(1, session.selectForReading(folder).total);
    String sequenceSet =
        IntStream.concat(
                IntStream.of(1, messageCount),
                ThreadLocalRandom.current().ints(MAX_PROBE_COUNT, 1, messageCount + 1))
            .sorted()
            .distinct()
            .mapToObj(Integer::toString)
            .collect(joining(","));
    List<Long> uids = new ArrayList<>();
    session.fetch("FETCH " + sequenceSet + " (UID)", response -> acceptUid(response, uids::add));
    Collections.rotate(uids, 1);
    return uids;
  }

  private boolean canRead(long uid) throws ProtocolException {
    session.selectForReading(folder);
    try {
      session.fetch("UID FETCH " + uid + " (UID BODY.PEEK[]<0.1>)", _ -> {});
      return true;
    } catch (ProtocolException e) {
      recoverOrRethrow(e);
      return false;
    }
  }

  /** Reports the messages that exist although a successful FETCH had no data for them. */
  private void reportOmittedMessages() throws ProtocolException {
    if (pendingUids.isEmpty()) {
      return;
    }
    // Reopening the folder discards the messages that another client has expunged.
    session.examine(folder.name());
    session.selectForReading(folder);
    long[] existingUids;
    try {
      existingUids = session.searchUids("UID " + ImapSession.formatUidSet(pendingUids));
    } catch (ProtocolException e) {
      recoverOrRethrow(e);
      existingUids = pendingUids.stream().mapToLong(uid -> uid).toArray();
    }
    for (long uid : existingUids) {
      reportFailure(uid, "its response has no valid data");
    }
    pendingUids.clear();
  }

  private void reportFailure(long uid, String reason) {
    if (pendingUids.remove(uid)) {
      failureHandler.accept(uid, reason);
    }
  }

  private void sendFetch(List<Long> uids) throws ProtocolException {
    session.fetch(
        "UID FETCH %s (UID %s)".formatted(ImapSession.formatUidSet(uids), items),
        response ->
            acceptUid(
                response,
                uid -> {
                  if (pendingUids.contains(uid) && responseHandler.test(uid, response)) {
                    pendingUids.remove(uid);
                    lastReadableUid = uid;
                  }
                }));
  }

  private static void acceptUid(FetchResponse response, Consumer<Long> consumer) {
    UID uid = response.getItem(UID.class);
    if (uid != null) {
      consumer.accept(uid.uid);
    }
  }

  private void recoverOrRethrow(ProtocolException failure) throws ProtocolException {
    if (ImapExceptionTranslator.affectsAccount(failure) || Thread.currentThread().isInterrupted()) {
      throw failure;
    } else if (failure instanceof ConnectionException) {
      session.close();
      disconnectCount++;
    }
  }
}
