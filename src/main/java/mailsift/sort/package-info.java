/**
 * The sync cycle of one account. {@link mailsift.sort.Sorter} repeats five steps until no move
 * makes progress: {@code Synchronizer} applies the changes that {@code ChangeDetector} finds,
 * according to {@code MessageStateRules}; {@code TrainingStep} trains the model; {@code
 * JunkReviewStep} finds the false positives of the provider; {@code ClassificationStep} saves
 * pending moves; and {@code MoveExecutor} executes them. {@code SweepOperation} and {@code
 * UndoOperation} use the same pending moves. All I/O and the clock come from {@link
 * mailsift.sort.SortContext}.
 *
 * <p>Not every change is what it appears to be: {@code ArrivalClassifier} tells deliveries from
 * moves, and {@code ExternalMoveRules} and {@code ExternalMoveStep} tell corrections from the moves
 * of other filters.
 */
@NullMarked
package mailsift.sort;

import org.jspecify.annotations.NullMarked;
