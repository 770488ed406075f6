/**
 * The runtime of one account. {@link DataDirectory} grants one process at a time the lock on an
 * account, and connects other processes to the {@link ControlSocket} of a daemon that holds it. The
 * lock holder opens an {@link Account}, which owns the database and the model, and reports an
 * {@link AccountStatus}. Its {@link AccountSession} owns the mail store connection and serializes
 * sync cycles and commands on it. {@link AccountBackups} backs up and restores databases, and
 * {@link DatabaseRecovery} retrains one. {@link SanitizedLog} writes the log, and {@link
 * HeapTrimmer} returns unused heap to the operating system.
 */
@NullMarked
package mailsift.account;

import org.jspecify.annotations.NullMarked;
