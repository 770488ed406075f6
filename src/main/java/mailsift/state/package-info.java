/**
 * The persistent sync state of one account, as immutable records and repository interfaces that
 * {@code mailsift.persistence} implements. {@link mailsift.state.SyncStateRepository} stores a
 * {@code FolderSyncState} per folder, the copies in it, and a {@code MessageState} per fingerprint
 * with its {@code PendingTraining}. It also provides the repositories of {@code PendingMove} and
 * {@code HistoryEvent}, which share its transactions. The stored names of the enum constants are
 * part of the database format. {@code MessageStateRules} has the transitions of a message's state,
 * and {@code MoveEligibility} the conditions of a move.
 */
@NullMarked
package mailsift.state;

import org.jspecify.annotations.NullMarked;
