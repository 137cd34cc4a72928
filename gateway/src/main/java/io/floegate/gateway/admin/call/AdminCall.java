package io.floegate.gateway.admin.call;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call to an administrative route. Its action is the route's operation id.
 *
 * @param dryRun its changes run with all of their checks, but their events are dropped and it is recorded as a read
 * @param drafts is shown each change of a dry run
 */
@Internal
public record AdminCall(
        Call call,
        Caller caller,
        Map<String, String> parameters,
        String action,
        Administration administration,
        boolean dryRun,
        Consumer<Edit> drafts) {
    public AdminCall asDryRun(String dryAction) {
        return new AdminCall(call, caller, parameters, dryAction, administration, true, drafts);
    }

    public String parameter(String name) {
        return requireNonNull(parameters.get(name), name);
    }

    public @Nullable String optionalParameter(String name) {
        return parameters.get(name);
    }

    public Fields body() {
        return call.json();
    }

    /** Answers 200 with what the function finds. */
    public Future<Reply> read(Function<Authority, JsonNode> question) {
        return inspect(question).map(found -> Reply.json(200, found.value()).decidedBy(found.decision()));
    }

    /** Makes a change, and answers with what the function returns. */
    public Future<Reply> write(int status, Function<Edit, JsonNode> command) {
        return change(command).map(made -> Reply.json(status, made.value()).decidedBy(made.decision()));
    }

    /** Makes a change, and gives one of a route's several replies. */
    public <R> Future<Reply> reply(Endpoint<?, R> endpoint, Function<Edit, R> command) {
        return change(command).map(made -> endpoint.reply(made.value()).decidedBy(made.decision()));
    }

    /** Makes a change, and answers without a body. */
    public Future<Reply> perform(int status, Consumer<Edit> command) {
        return change(returningTrue(command)).map(made -> Reply.empty(status).decidedBy(made.decision()));
    }

    public <T> Future<Decided<T>> inspect(Function<Authority, T> question) {
        return administration.inspect(caller, action, question);
    }

    public <T> Future<Decided<T>> change(Function<Edit, T> command) {
        return dryRun
                ? inspect(authority -> Edit.run(authority, edit -> {
                    T result = command.apply(edit);
                    drafts.accept(edit);
                    return result;
                }))
                : administration.change(caller, action, authority -> Edit.run(authority, command));
    }

    /** Checks the caller's authority before costly work is done for them. */
    public <T> Future<Decided<T>> rehearse(Function<Authority, T> check) {
        return dryRun ? inspect(check) : administration.rehearse(caller, action, check);
    }

    private static Function<Edit, Boolean> returningTrue(Consumer<Edit> command) {
        return edit -> {
            command.accept(edit);
            return true;
        };
    }
}
