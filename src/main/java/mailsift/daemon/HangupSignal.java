package mailsift.daemon;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Handles SIGHUP. {@code sun.misc.Signal} is the supported API for that (JEP 260), and is called by
 * reflection because javac's warning about it cannot be suppressed.
 */
final class HangupSignal {
  private HangupSignal() {}

  /** Runs {@code action} on a new thread for each signal, instead of shutting down the JVM. */
  static void setHandler(Runnable action) {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType,
              MethodHandles.dropArguments(
                  MethodHandles.publicLookup()
                      .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                      .bindTo(action),
                  0,
                  signalType));
      signalType
          .getMethod("handle", signalType, handlerType)
          .invoke(null, signalType.getConstructor(String.class).newInstance("HUP"), handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The Java runtime lacks the module jdk.unsupported", e);
    }
  }
}
