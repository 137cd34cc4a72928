package io.floegate.gateway;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The public types of the product with their public and protected members, a line each. Those marked internal are left out. */
final class PublicSignatures {
    private static final int OFFERED = Modifier.PUBLIC | Modifier.PROTECTED;

    private PublicSignatures() {}

    /** Prints those on the class path, to be kept for a release. */
    public static void main(String[] args) {
        all().forEach(System.out::println);
    }

    static Set<String> all() {
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("io.floegate").stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(PublicSignatures::isOffered)
                        .flatMap(PublicSignatures::linesOf)
                        .map(line -> line.replaceAll("\\b(io\\.floegate|java\\.(lang|util|time))\\.", ""))
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean isOffered(Class<?> type) {
        return (type.getModifiers() & OFFERED) != 0
                && !isInternal(type)
                && (type.getEnclosingClass() == null || isOffered(type.getEnclosingClass()));
    }

    private static boolean isInternal(AnnotatedElement element) {
        return Stream.of(element.getAnnotations())
                .anyMatch(mark -> mark.annotationType().getSimpleName().equals("Internal"));
    }

    private static Stream<String> linesOf(Class<?> type) {
        // Nobody else can implement a sealed type, so whether its methods have a body is its own matter.
        String irrelevant = "\\b(public|synchronized|sealed%s) ".formatted(type.isSealed() ? "|abstract|default" : "");
        Stream<String> kind = Stream.of(type.toGenericString());
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(supertype -> supertype != Object.class && supertype != Record.class)
                .map(supertype -> "is " + supertype.getTypeName());
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(PublicSignatures::isOffered)
                .map(Field::toGenericString);
        Stream<String> calls = Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(call -> isOffered(call)
                        && !Set.of("equals", "hashCode", "toString").contains(call.getName()))
                .map(Executable::toGenericString);
        return Stream.of(kind, supertypes, fields, calls)
                .flatMap(lines -> lines)
                .map(line -> type.getName() + ": "
                        + line.replace(type.getName() + ".", "").replaceAll(irrelevant, ""));
    }

    private static <M extends Member & AnnotatedElement> boolean isOffered(M member) {
        return (member.getModifiers() & OFFERED) != 0 && !member.isSynthetic() && !isInternal(member);
    }
}
