package mailsift.tools.install;

import com.sun.security.auth.module.UnixSystem;
import java.util.concurrent.Callable;
import mailsift.tools.Checkout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Builds the packages and runs {@link InstallationCheck} on them. */
@Command(
    name = "install-check",
    description =
        "Build the packages, then install, upgrade and remove them in a temporary overlay of this machine. Needs root.")
public final class InstallCheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    if (new UnixSystem().getUid() != 0) {
      throw new ParameterException(spec.commandLine(), "install-check needs root. Use sudo.");
    }
    Checkout.runSuccessfully(Checkout.createMavenProcess("--quiet", "-DskipTests", "package"));
    return Checkout.runProcess(
        Checkout.createMavenProcess(
            "surefire:test", "-Dtest=" + InstallationCheck.class.getName()));
  }
}
