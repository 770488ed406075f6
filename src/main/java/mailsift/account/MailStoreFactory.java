package mailsift.account;

import mailsift.config.AccountSettings;
import mailsift.imap.ImapMailStore;
import mailsift.mailstore.MailStoreConnection;

/** Creates the connection to an account's mail store. */
public interface MailStoreFactory {
  MailStoreFactory IMAP =
      (settings, mayCreateFolders) ->
          new ImapMailStore(settings.getServer(), settings.getFolderNames(), mayCreateFolders);

  MailStoreConnection createConnection(AccountSettings settings, boolean mayCreateFolders);
}
