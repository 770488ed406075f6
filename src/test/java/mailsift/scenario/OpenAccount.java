package mailsift.scenario;

import java.time.Duration;
import java.time.InstantSource;
import mailsift.account.AccountSession;
import mailsift.config.AccountSettings;
import mailsift.mailstore.MailStore;
import mailsift.mime.MimeReader;
import mailsift.model.AccountModel;
import mailsift.persistence.AccountDatabase;
import mailsift.sort.SortContext;
import mailsift.sort.SortListener;
import mailsift.sort.Sorter;
import mailsift.state.SyncStateRepository;
import mailsift.util.ProgressMonitor;

/** A sorter that persists across sync cycles, as in a daemon, and its database. */
public record OpenAccount(AccountDatabase database, AccountModel model, Sorter sorter)
    implements AutoCloseable {
  /** {@code clockOffset} is the lead of the sorter's clock. The data directory must exist. */
  public static OpenAccount open(
      AccountSettings settings, MailStore mailStore, Duration clockOffset) {
    AccountDatabase database = new AccountDatabase(settings.getDataDirectory(), "default");
    database.bindToMailStore(settings.getServer().user() + " " + settings.getServer().host());
    AccountModel model =
        new AccountModel(settings.getModelConfig(), database.getExamples(), database.getContacts());
    return new OpenAccount(
        database,
        model,
        createSorter(mailStore, database.getSyncState(), model, settings, clockOffset));
  }

  /** Creates a {@link Sorter} on the given dependencies, so that a test can intercept them. */
  static Sorter createSorter(
      MailStore mailStore,
      SyncStateRepository syncState,
      AccountModel model,
      AccountSettings settings,
      Duration clockOffset) {
    SortContext context =
        new SortContext(
            mailStore,
            syncState,
            MimeReader::read,
            InstantSource.offset(InstantSource.system(), clockOffset),
            SortListener.NO_OP,
            ProgressMonitor.NO_OP);
    return new Sorter(context, model, AccountSession.createSortOptions(settings, false));
  }

  public SyncStateRepository getSyncState() {
    return database.getSyncState();
  }

  @Override
  public void close() {
    database.close();
  }
}
