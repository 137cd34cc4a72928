package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Loads of ten tables, decided in a realm with tags and in the same realm without. */
record TagDecisions(String name, AccessState without, AccessState with, List<Population.Table> tables) {
    private static final int AT_ONCE = 200;
    private static final TagName OPEN = new TagName("FINANCE");
    private static final TagName CLOSED = new TagName("PII.EMAIL");

    /** @param ratio the median of the rounds' own */
    record Cost(double microsWithout, double microsWith, double ratio) {}

    /** For tables without a tag, with one, and with a second one that is restricted and that their job is cleared for, for good or for a day. */
    static List<TagDecisions> in(LinkedRealm realm, int tagged, Policies policies) {
        List<Population.Table> closed = realm.tables().subList(0, 10);
        var restricted = new TagName("PII");
        AccessState uncleared = LinkedRealm.after(
                realm.linked(),
                List.of(
                        new AccessEvent.Tagged(new Tagging(OPEN, realm.reaching(tagged), null, null)),
                        new AccessEvent.Tagged(new Tagging(CLOSED, realm.reaching(closed.size()), null, null)),
                        new AccessEvent.TagRestricted(restricted)));
        if (allows(policies, uncleared, closed.get(0), Instant.now())) {
            throw new IllegalStateException("The restriction closes nothing, so there is no clearance to measure");
        }
        AccessState state = LinkedRealm.after(
                uncleared,
                List.of(new AccessEvent.Cleared(new TagClearance(
                        Id.random(), restricted, Grantee.role(closed.get(0).role()), null, null))));
        AccessState forADay = LinkedRealm.after(
                uncleared,
                List.of(new AccessEvent.Cleared(new TagClearance(
                        Id.random(),
                        restricted,
                        Grantee.role(closed.get(0).role()),
                        Instant.now().plusSeconds(86_400),
                        null))));
        return List.of(
                new TagDecisions(
                        "untagged", realm.unlinked(), state, realm.tables().subList(tagged, tagged + 10)),
                new TagDecisions(
                        "tagged", realm.unlinked(), state, realm.tables().subList(10, 20)),
                new TagDecisions("cleared", realm.unlinked(), state, closed),
                new TagDecisions("cleared, 1d", realm.unlinked(), forADay, closed));
    }

    List<TagName> tags() {
        return with.tags().carriedBy(tables.get(0).path(), tables.get(0).id());
    }

    Cost measure(Policies policies, int rounds) {
        var plain = new ArrayList<Double>();
        var withTags = new ArrayList<Double>();
        var ratios = new ArrayList<Double>();
        for (int round = 0; round < rounds; round++) {
            plain.add(cpuMicros(policies, without));
            withTags.add(cpuMicros(policies, with));
            ratios.add(withTags.get(round) / plain.get(round));
        }
        return new Cost(Meter.median(plain), Meter.median(withTags), Meter.median(ratios));
    }

    private double cpuMicros(Policies policies, AccessState state) {
        var meter = new Meter();
        Instant now = Instant.now();
        if (!meter.time(() -> IntStream.range(0, AT_ONCE)
                .allMatch(i -> allows(policies, state, tables.get(i % tables.size()), now)))) {
            throw new IllegalStateException("A load of a table that is %s was refused".formatted(name));
        }
        return meter.cpuSeconds() * 1e6 / AT_ONCE;
    }

    private static boolean allows(Policies policies, AccessState state, Population.Table table, Instant now) {
        return new Inquiry(policies, state, table.job(), now, Population.CATALOGS)
                .decide(table.load())
                .allowed();
    }
}
