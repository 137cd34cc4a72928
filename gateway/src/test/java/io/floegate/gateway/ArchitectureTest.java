package io.floegate.gateway;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.storage.ObjectStore;
import io.floegate.gateway.storage.RelayedKeys;
import io.floegate.gateway.storage.RequestSigner;
import io.floegate.gateway.storage.S3Request;
import io.floegate.gateway.storage.SessionKeys;
import io.floegate.gateway.storage.SessionPolicy;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The arrows between modules and between the gateway's packages. */
class ArchitectureTest {
    private static final String GATEWAY = "io.floegate.gateway.";

    /** A package imports only from the rows below its own. */
    private static final List<List<String>> ROWS = List.of(
            List.of("cli"),
            List.of("server"),
            List.of("notify"),
            List.of("proxy", "admin", "audit", "lineage", "console", "login", "doctor", "trino"),
            List.of("copies"),
            List.of("upstream", "storage"),
            List.of("enforce"),
            List.of("api", "identity", "operation", "promotion", "restrictions"),
            List.of("config", "http", "sandbox"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.floegate");

    @Test
    void everyPackageOfTheGatewayHasARow() {
        assertThat(PRODUCT.stream()
                        .map(JavaClass::getPackageName)
                        .filter(name -> name.startsWith(GATEWAY))
                        .map(name -> name.split("\\.", -1)[3])
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(
                        ROWS.stream().flatMap(List::stream).toList());
    }

    @Test
    void aPackageImportsOnlyFromTheRowsBelowItsOwn() {
        for (int row = 1; row < ROWS.size(); row++) {
            for (String own : ROWS.get(row)) {
                String[] forbidden = ROWS.subList(0, row + 1).stream()
                        .flatMap(List::stream)
                        .filter(name -> !name.equals(own))
                        .map(name -> GATEWAY + name + "..")
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(GATEWAY + own + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .check(PRODUCT);
            }
        }
    }

    @Test
    void eachModuleKnowsOnlyItsOwnJob() {
        Map.of(
                        "io.floegate.gateway..",
                        List.of("org.apache.kafka..", "kafka.."),
                        "io.floegate.eventlog..",
                        List.of("io.vertx..", "io.floegate.projections..", "io.floegate.policy.."),
                        "io.floegate.projections..",
                        List.of("io.vertx..", "io.floegate.policy.."),
                        "io.floegate.policy..",
                        List.of(
                                "io.vertx..",
                                "org.apache.kafka..",
                                "io.floegate.eventlog..",
                                "io.floegate.projections.."))
                .forEach((module, unknown) -> noClasses()
                        .that()
                        .resideInAPackage(module)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(unknown.toArray(String[]::new))
                        .check(PRODUCT));
    }

    @Test
    void onlyStorageAndItsSettingsKnowTheModeOrS3() {
        noClasses()
                .that()
                .resideOutsideOfPackages(GATEWAY + "storage..", GATEWAY + "config..")
                .and()
                .haveNameNotMatching(".*\\.upstream\\.auth\\.SigV4\\w+")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "software.amazon..",
                                "com.azure..",
                                "com.google.api.services..",
                                GATEWAY + "storage.*..")
                        .or(belongToAnyOf(
                                StorageConfig.Type.class,
                                ObjectStore.class,
                                RelayedKeys.class,
                                RequestSigner.class,
                                S3Request.class,
                                SessionKeys.class,
                                SessionPolicy.class)))
                .check(PRODUCT);
    }

    @Test
    void aTimeOutStaysOnItsEventLoop() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(EventLoop.class)
                .should()
                .callMethodWhere(target(name("timeout")).and(target(owner(assignableTo(Future.class)))))
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.floegate.(*).(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    /** A subject's own package holds its released types, and so both uses its subpackages and is used by them. */
    @Test
    void noSubpackagesOfASubjectFormACycle() {
        slices().matching("io.floegate.(*).(*).(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noPackageOfTheGatewayIsAHeap() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.isTopLevelClass()
                                && type.getPackageName().startsWith(GATEWAY)
                                && !type.getSimpleName().equals("package-info"))
                        .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting())))
                .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(25));
    }
}
