package mailsift.evaluate;

import java.util.ArrayList;
import java.util.List;
import mailsift.mail.MailCategory;
import mailsift.mailstore.BatchFetcher;
import mailsift.mailstore.Folder;
import mailsift.mailstore.FolderMapping;
import mailsift.mailstore.FolderRole;
import mailsift.mailstore.MailStore;
import mailsift.mime.MimeReader;

/** Estimates how much of INBOX each starter folder would take, from its newest messages. */
public final class InboxCategoryEstimator {
  /** Gives a standard error of at most 3 percentage points, and keeps the download to seconds. */
  private static final int SAMPLE_SIZE = 300;

  private InboxCategoryEstimator() {}

  /** Returns the category of each sampled message. The mail store is not modified. */
  public static List<MailCategory> sampleCategories(MailStore mailStore) {
    Folder inbox = mailStore.openFolder("INBOX", FolderMapping.of(FolderRole.INBOX)).folder();
    List<Long> uids = mailStore.findNewestUids(inbox, SAMPLE_SIZE);
    List<MailCategory> categories = new ArrayList<>();
    new BatchFetcher(mailStore, MimeReader::read)
        .fetchInBatches(
            inbox,
            uids,
            MailStore.FetchScope.FULL,
            (_, message) -> MailCategory.of(message),
            batch -> batch.forEach(categories::add));
    return categories;
  }
}
