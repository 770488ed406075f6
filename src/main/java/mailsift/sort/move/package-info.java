/**
 * Pending moves, from the IMAP command to the history event. {@code MoveReconciler} chooses the
 * next step of each from the sync state, and {@link mailsift.sort.move.MoveExecutor} executes it.
 * {@link mailsift.sort.move.DestinationCopyMatcher} finds the result in the next scan, and {@link
 * mailsift.sort.move.MoveRecorder} saves the outcome. A move is committed before it is sent, and a
 * copy is removed only after another copy is verified, so a crash at any point is safe.
 */
@NullMarked
package mailsift.sort.move;

import org.jspecify.annotations.NullMarked;
