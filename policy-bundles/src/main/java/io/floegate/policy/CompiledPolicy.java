package io.floegate.policy;

import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import java.util.function.Function;

/** A bundle's Wasm module as JVM bytecode, which all its engines share. Compiling takes up to a second: never do it on an event loop. Immutable. */
public final class CompiledPolicy {
    private static final PolicyBundle BUILT_IN = PolicyBundle.builtIn();

    private final PolicyBundle bundle;
    private final WasmModule module;
    private final Function<Instance, Machine> machines;
    private final byte[] data;

    /** Compiled at its first use, and only then: new classes would have to be warmed up again. */
    private static final class BuiltIn {
        static final CompiledPolicy POLICY = new CompiledPolicy(BUILT_IN);
    }

    CompiledPolicy(PolicyBundle bundle) {
        this.bundle = bundle;
        byte[] wasm = bundle.file("policy.wasm")
                .orElseThrow(() -> new PolicyException(
                        "Policy bundle " + bundle + " has no policy.wasm: build it with opa build --target wasm"));
        data = bundle.data();
        try {
            module = Parser.parse(wasm);
            machines = MachineFactoryCompiler.builder(module)
                    .withInterpreterFallback(InterpreterFallback.SILENT)
                    .compile();
        } catch (RuntimeException e) {
            throw unloadable(e);
        }
    }

    /**
     * Compiles a bundle, and checks all that can be checked without a realm.
     *
     * @throws PolicyException if it fails to load, lacks the entrypoint, or needs a built-in function that is missing or
     *     not deterministic
     */
    public static CompiledPolicy check(PolicyBundle bundle) {
        var policy = bundle.equals(BUILT_IN) ? BuiltIn.POLICY : new CompiledPolicy(bundle);
        policy.newEngine();
        return policy;
    }

    public PolicyEngine newEngine() {
        return new PolicyEngine(this, PolicyEngine.MAX_PAGES);
    }

    Instance instantiate(ImportValues imports, Memory memory) {
        return Instance.builder(module)
                .withImportValues(imports)
                .withMemoryFactory(limits -> memory)
                .withMachineFactory(machines)
                .build();
    }

    byte[] data() {
        return data;
    }

    PolicyException unloadable(Throwable cause) {
        return new PolicyException("Policy bundle " + bundle + " cannot be loaded", cause);
    }
}
