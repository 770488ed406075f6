/**
 * The long-running process. {@link Daemon} runs one {@link AccountWorker} per account, so a failure
 * in one account does not affect the others, and restarts the workers whose settings a reload
 * changes. A worker runs sync cycles in a loop: {@code IdleNotifier} ends the wait between cycles
 * when the server reports a change, {@code Backoff} delays retries after a failure, and {@code
 * AlertNotifier} runs {@code alert.command}. IMAP IDLE only triggers the ordinary sync cycle, so a
 * lost notification delays mail by at most {@code poll.interval}. {@link SingleCycleRun} is {@code
 * run --once}. It and the daemon refuse more accounts than {@code ProcessLimits} allows.
 */
@NullMarked
package mailsift.daemon;

import org.jspecify.annotations.NullMarked;
