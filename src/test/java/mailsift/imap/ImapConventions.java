package mailsift.imap;

import jakarta.mail.Flags.Flag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import mailsift.classifier.Label;
import mailsift.config.AccountSettings.FolderNames;
import mailsift.mailstore.MailStore.FolderListing;
import mailsift.mailstore.MessageFlags;

/** Exposes this package's rules for folder roles and flag names to the in-memory mail store. */
public final class ImapConventions {
  private static final Map<String, Flag> SYSTEM_FLAGS =
      Map.of(
          "\\Seen",
          Flag.SEEN,
          "\\Answered",
          Flag.ANSWERED,
          "\\Flagged",
          Flag.FLAGGED,
          "\\Deleted",
          Flag.DELETED);

  private final FolderNames names;
  private final FolderDiscovery discovery;

  public ImapConventions(FolderNames names, boolean mayCreateFolders) {
    this.names = names;
    this.discovery = new FolderDiscovery(names, mayCreateFolders);
  }

  public FolderListing discoverFolders(
      Map<Label, String> knownDestinations,
      Supplier<List<String>> listFolders,
      char separator,
      UnaryOperator<String> createFolder) {
    return discovery
        .discoverFolders(
            knownDestinations, () -> resolveRoles(listFolders.get(), separator), createFolder)
        .getListing();
  }

  public Optional<String> findDestinationFolder(Label label) {
    return discovery.findDestinationFolder(label);
  }

  public static MessageFlags parseFlags(Set<String> flagNames) {
    jakarta.mail.Flags flags = new jakarta.mail.Flags();
    for (String name : flagNames) {
      if (SYSTEM_FLAGS.containsKey(name)) {
        flags.add(SYSTEM_FLAGS.get(name));
      } else {
        flags.add(name);
      }
    }
    return FlagMapper.toMessageFlags(flags);
  }

  private FolderRoleResolver resolveRoles(List<String> folders, char separator) {
    return new FolderRoleResolver(
        folders.stream().map(name -> new ListedFolder(name, separator, Set.of(), true)).toList(),
        names,
        false);
  }
}
