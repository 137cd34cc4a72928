package io.floegate.gateway;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.InstanceofCheck;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventCases;
import io.floegate.eventlog.event.EventHandlers;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A new type of event fails the build until each place that dispatches on events has a case for it. */
class EventDispatchTest {
    /** Up to so many types may be picked out with {@code instanceof}, where no other type can matter. */
    private static final int PICKED_OUT = 3;

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.floegate");

    @Test
    void everyTableOfCasesIsAConstantThatNamesEveryType() {
        List<JavaClass> owners = PRODUCT.stream()
                .filter(type -> !isTable(type))
                .filter(type -> type.getMethodCallsFromSelf().stream()
                        .anyMatch(call ->
                                isTable(call.getTargetOwner()) && call.getName().equals("over")))
                .toList();

        assertThat(owners).extracting(JavaClass::getSimpleName).contains("AccessFold", "DelegationCheck", "Facets");
        assertThat(owners).allSatisfy(owner -> {
            assertThat(owner.getFields())
                    .anyMatch(field ->
                            isTable(field.getRawType()) && field.getModifiers().contains(JavaModifier.STATIC));
            assertThatCode(() -> Class.forName(owner.getName())).doesNotThrowAnyException();
        });
    }

    @Test
    void noClassDispatchesOnEventsWithAChainOfInstanceof() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getInstanceofChecks().stream()
                                        .map(InstanceofCheck::getRawType)
                                        .filter(checked -> checked.isAssignableTo(AccessEvent.class)
                                                || checked.isAssignableTo(ActivityEvent.class))
                                        .collect(toSet())
                                        .size()
                                > PICKED_OUT)
                        .map(JavaClass::getName))
                .as("Classes that need EventCases or EventHandlers")
                .isEmpty();
    }

    @Test
    void aTableNamesTheTypesThatItLacksOrHasTwice() {
        var partial = EventHandlers.<AccessEvent, String>over(AccessEvent.class)
                .ignoring(AccessEvent.Granted.class, AccessEvent.Creation.class);

        assertThatThrownBy(partial::build)
                .hasMessageContainingAll("no case for", "Revoked", "RoleCreated")
                .hasMessageNotContaining("Granted");
        assertThatThrownBy(() -> partial.ignoring(AccessEvent.Granted.class))
                .hasMessage("There are two cases for Granted");
    }

    private static boolean isTable(JavaClass type) {
        return type.isEquivalentTo(EventCases.class) || type.isEquivalentTo(EventHandlers.class);
    }
}
