package mailsift.mailstore;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mailsift.classifier.Label;
import mailsift.util.FairShares;

/**
 * Divides the model's capacity for examples among folders, so that no message is downloaded only to
 * be evicted. Like eviction, it treats all ham classes equally.
 */
public final class ExampleAllocator {
  /** The number of spam examples that the model retains, and of ham examples in all classes. */
  public static final int CAPACITY = 5000;

  /** The part of its class's capacity that INBOX may claim before any other folder. */
  private static final int INBOX_SHARE_DIVISOR = 2;

  private ExampleAllocator() {}

  /**
   * Returns for each of {@code folders} how many of its newest messages become examples: at most
   * {@code capacity} for spam, and as many for ham.
   */
  public static Map<String, Long> allocateExamples(Collection<FolderSize> folders, long capacity) {
    Map<String, Long> sharesByFolder = new HashMap<>();
    folders.forEach(folder -> sharesByFolder.put(folder.name(), 0L));
    Map<Label, List<FolderSize>> foldersByLabel =
        folders.stream()
            .filter(folder -> folder.mapping().yieldsExamples())
            .collect(groupingBy(folder -> folder.mapping().label()));
    allocateInClass(foldersByLabel.getOrDefault(Label.SPAM, List.of()), capacity, sharesByFolder);
    FairShares.allocate(
            foldersByLabel.keySet().stream().filter(label -> !label.isSpam()).sorted().toList(),
            label -> sumDemand(foldersByLabel.getOrDefault(label, List.of())),
            capacity)
        .forEach((label, classCapacity) ->
            allocateInClass(
                foldersByLabel.getOrDefault(label, List.of()), classCapacity, sharesByFolder));
    return sharesByFolder;
  }

  private static void allocateInClass(
      List<FolderSize> folders, long capacity, Map<String, Long> sharesByFolder) {
    List<FolderSize> otherFolders =
        folders.stream().filter(folder -> folder.mapping().role() != FolderRole.INBOX).toList();
    long remainingCapacity = capacity;
    for (FolderSize folder : folders) {
      if (folder.mapping().role() == FolderRole.INBOX) {
        long inboxShare =
            Math.min(
                getDemand(folder),
                Math.max(capacity / INBOX_SHARE_DIVISOR, capacity - sumDemand(otherFolders)));
        sharesByFolder.put(folder.name(), inboxShare);
        remainingCapacity -= inboxShare;
      }
    }
    FairShares.allocate(otherFolders, ExampleAllocator::getDemand, remainingCapacity)
        .forEach((folder, share) -> sharesByFolder.put(folder.name(), share));
  }

  private static long sumDemand(List<FolderSize> folders) {
    return folders.stream().mapToLong(ExampleAllocator::getDemand).sum();
  }

  private static long getDemand(FolderSize folder) {
    return Math.min(folder.messageCount(), folder.mapping().role().getInitialSyncLimit());
  }
}
