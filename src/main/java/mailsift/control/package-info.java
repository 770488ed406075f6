/**
 * Executes commands against an account, with or without a running daemon. A command sends a {@link
 * Request} through a {@link ControlClient}: {@code SocketClient} forwards it to the daemon's {@link
 * ControlServer}, and {@code InProcessClient} locks the account and executes it directly. Both call
 * {@link Request#execute}, so their results are identical. A {@link Reload} goes to the daemon
 * itself. {@code ControlChannel} defines the wire format; a change to a released format requires a
 * new {@code ProtocolVersion}.
 */
@NullMarked
package mailsift.control;

import org.jspecify.annotations.NullMarked;
