package io.floegate.gateway.audit.log;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Narrowing;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Stop;
import io.floegate.gateway.audit.log.Entry.About;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines for linked users, job tokens, root's recovery, stops, requests and promotions. */
record CredentialAndRequestLines(NamesAtChange names) {
    Line tokenLine(AccessEvent.JobTokenIssued event) {
        JobToken token = event.token();
        List<Narrowing.Limit> limits =
                token.narrowings().get(token.narrowings().size() - 1).limits();
        return Line.of(
                event,
                EntryKind.TOKEN,
                limits.size() == 1 ? names.about(limits.get(0).on()) : About.SERVICE,
                "job",
                token.job(),
                "scope",
                token.scope(),
                "expires-at",
                token.expiresAt().toString());
    }

    Line recoveryLine(AccessEvent.RootRecovered event) {
        return Line.of(
                event,
                EntryKind.PRINCIPAL,
                About.SERVICE,
                "name",
                "root",
                "operator",
                event.operator(),
                "reason",
                event.reason());
    }

    Line promotionLine(AccessEvent.Promoted event) {
        return Line.of(
                event,
                EntryKind.PROMOTION,
                names.about(event.object()),
                "request",
                event.request().value(),
                "source",
                event.source().path().toString(),
                "source-uuid",
                event.source().uuid(),
                "source-gateway",
                event.source().gateway());
    }

    Line linkLine(AccessEvent event, Identity identity) {
        return Line.of(
                event,
                EntryKind.PRINCIPAL,
                About.SERVICE,
                "name",
                names.principalName(identity.principal()),
                "issuer",
                identity.user().issuer(),
                "subject",
                identity.user().subject());
    }

    Line stopLine(AccessEvent event, Stop.Scope scope, @Nullable String reason) {
        return Line.of(
                event,
                EntryKind.STOP,
                About.SERVICE,
                "job",
                scope.job(),
                "name",
                scope.principal() == null ? null : names.principalName(scope.principal()),
                "reason",
                reason);
    }

    Line requestLine(AccessEvent event, Id id, @Nullable String reason) {
        AccessRequest request =
                names.find(state -> state.requests().get(id)).orElseThrow().request();
        List<ObjectPath> meanings = request.kind() == null
                ? ObjectPath.meanings(request.on())
                : List.of(new ObjectPath(request.kind(), request.on()));
        AccessRequest.Deletion deletion = request.deletion();
        About about = deletion != null
                ? names.after()
                        .bindings()
                        .get(deletion.table())
                        .map(binding -> names.about(binding.id()))
                        .orElse(new About(meanings.get(0), deletion.table(), null))
                : meanings.stream()
                        .flatMap(path -> names.after().bindings().at(path).stream())
                        .findFirst()
                        .map(binding -> names.about(binding.id()))
                        .orElse(new About(meanings.get(0), null, null));
        Line line = Line.of(
                event,
                EntryKind.REQUEST,
                about,
                "request",
                id.value(),
                "requester",
                names.principalName(request.requester()),
                "grantee",
                names.nameOf(request.to()),
                "source",
                request.promotion() == null
                        ? null
                        : request.promotion().source().path().toString(),
                "for",
                deletion == null && request.promotion() == null
                        ? request.length().toString()
                        : null,
                "reason",
                reason);
        return line.and(json -> {
            request.privileges().forEach(json.putArray("privileges")::add);
            if (deletion != null) {
                json.put("file-count", deletion.count()).putNull("grantee");
            }
        });
    }
}
