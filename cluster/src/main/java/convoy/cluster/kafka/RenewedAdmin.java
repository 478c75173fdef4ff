package convoy.cluster.kafka;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;

/** An admin client that is replaced, unseen by those who hold it, with each of {@link Clients#generation}. */
final class RenewedAdmin implements InvocationHandler {
    /** Questions under way get this long, so that a broker's orderly restart fails none of them. */
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(1);

    private final Clients clients;
    private Admin admin;
    private int generation;
    private boolean closed;

    private RenewedAdmin(Clients clients) {
        this.clients = clients;
        generation = clients.generation();
        admin = clients.admin();
    }

    static Admin of(Clients clients) {
        return (Admin) Proxy.newProxyInstance(
                Admin.class.getClassLoader(), new Class<?>[] {Admin.class}, new RenewedAdmin(clients));
    }

    @Override
    public synchronized Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        closed |= method.getName().equals("close");
        int latest = clients.generation();
        if (!closed && generation != latest) {
            Admin stale = admin;
            admin = clients.admin();
            generation = latest;
            stale.close(LAST_ANSWERS);
        }
        try {
            return method.invoke(admin, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
