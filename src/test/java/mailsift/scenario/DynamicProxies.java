package mailsift.scenario;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** Dynamic proxies, and references to the methods that they intercept which the compiler checks. */
public final class DynamicProxies {
  private static final class InterceptedCall extends RuntimeException {
    private final transient Method method;

    InterceptedCall(Method method) {
      this.method = method;
    }
  }

  private DynamicProxies() {}

  /** Returns a dynamic proxy of the interface {@code type} that calls {@code handler}. */
  public static <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** Returns the first method of the interface {@code type} that {@code call} invokes. */
  public static <T> Method resolveMethod(Class<T> type, Consumer<T> call) {
    T recorder =
        createProxy(
            type,
            (_, method, _) -> {
              throw new InterceptedCall(method);
            });
    return assertThrows(InterceptedCall.class, () -> call.accept(recorder)).method;
  }
}
