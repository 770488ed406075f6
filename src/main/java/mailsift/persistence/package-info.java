/**
 * Stores each account in one H2 file. {@link AccountDatabase} provides the repositories and runs
 * their transactions on one {@link H2Connection}; a commit is durable when it returns. {@link
 * SchemaMigrator} and {@link BackupRestorer} replace the file only by renaming a complete copy, and
 * {@link CommitCounterFile} detects lost commits.
 *
 * <p>Flyway checksums each migration, so the names in the schema differ from those in the code.
 * Indented rows are columns.
 *
 * <pre>
 * SQL name             term                          class
 * folder               folder sync state             FolderSyncState
 *   validity           UIDVALIDITY, in any table
 *   floor_uid          minimum UID
 *   looked_at          last scan that found a change
 * copy                 message copy                  MessageCopy
 * message              message state                 MessageState
 *   place, placer      location, placement origin    MessageState.PlacementOrigin
 *   verdict            predicted label
 * agenda               pending work                  MessageState
 *   awaits_verdict     awaits classification
 *   due_*              pending training              PendingTraining
 * history              history event                 HistoryEvent
 *   overrule           override reason               OverrideReason
 * intent               pending move                  PendingMove
 *   corrects, stage    is a correction, state        PendingMove.State
 *   twin_uid           UID of the destination copy
 * sweep                sweep checkpoint              SweepCheckpoint
 * departure            tombstone                     TombstoneTable
 * forgotten            purged row count              PurgedRowCount
 * contact              contact                       ContactRepository.Contact
 *   written_at         last sent time
 *   is_owner           is the user's address
 * lesson               training example              TrainingExample
 *   sender             hash of the sender key        SenderIdentity
 *   reason             label source, in any table    LabelSource
 *   scheme             tokenizer version
 *   replayed           from a full retraining
 *   turn, counted_as   sequence number, label        ModelUpdate
 *   sketched           includes MinHash signature    ModelUpdate.FolderUpdate
 *   best_folder        predicted folder
 *   best_lead, rival   its margin, runner-up
 *   copy_holder        folder of a near-duplicate
 * retired_lesson       evicted example               TrainingExample
 * lesson_tokens        tokens of an example          TokenTables
 *   numbers            token IDs                     TokenDictionary
 * setup                database metadata
 *   name, mailbox      model signature, mail store ID
 * class_count          totals of a class             ClassCounts
 *   among_folders      is a folder classifier class
 *   messages           total weight
 * word_count           token count deltas            CountDeltaCodec
 * </pre>
 *
 * <p>In the comments of the V1 migration, {@code store/HistoryTable} is {@link
 * JdbcHistoryRepository}, {@code store/Departures} is {@link TombstoneTable}, {@code
 * store/Dictionary} is {@link TokenDictionary} and {@code store/CountBatch} is {@link
 * CountDeltaCodec}. An "imprint" is a model update, a "drag" a spam correction, a "letter" a sent
 * message, and the "tuned" classifier is {@code TwoStageNaiveBayes}.
 */
@NullMarked
package mailsift.persistence;

import org.jspecify.annotations.NullMarked;
