package io.floegate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportMemory;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.runtime.WasmFunctionHandle;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.dylibso.chicory.wasm.types.ValType;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.styra.opa.wasm.OpaWasm_ModuleExports;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One instance of a module, with what OPA's Wasm interface asks of its host: memory, and the functions that are not compiled in. */
final class WasmHost {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int INITIAL_PAGES = 32;
    private static final int MAX_RESULT_BYTES = 16 << 20;
    private static final int MAX_ARGUMENT_BYTES = 1 << 20;
    private static final Pattern NOT_DETERMINISTIC = Pattern.compile(
            "time\\.now_ns|rand\\..*|uuid\\.rfc4122|http\\.send|opa\\.runtime|net\\.lookup_ip_addr|io\\.jwt\\.(decode_verify|encode_sign.*)");

    private final Memory memory;
    private final OpaWasm_ModuleExports opa;

    WasmHost(CompiledPolicy policy, int maxPages) {
        memory = new ByteArrayMemory(new MemoryLimits(INITIAL_PAGES, maxPages));
        WasmFunctionHandle absent = (instance, arguments) -> {
            throw new PolicyException("it called a function that the gateway does not provide");
        };
        ImportValues imports = ImportValues.builder()
                .addMemory(new ImportMemory("env", "memory", memory))
                .addFunction(
                        function("opa_abort", 1, 0, (instance, arguments) -> {
                            throw new PolicyException(text((int) arguments[0], MAX_ARGUMENT_BYTES));
                        }),
                        function("opa_println", 1, 0, absent),
                        function("opa_builtin0", 2, 1, absent),
                        function("opa_builtin1", 3, 1, absent),
                        function("opa_builtin2", 4, 1, (instance, arguments) ->
                                new long[] {sprintf((int) arguments[2], (int) arguments[3])}),
                        function("opa_builtin3", 5, 1, absent),
                        function("opa_builtin4", 6, 1, absent))
                .build();
        opa = new OpaWasm_ModuleExports(policy.instantiate(imports, memory));
        List<String> lacking = value(opa.builtins()).properties().stream()
                .map(Map.Entry::getKey)
                .filter(name -> !name.equals("sprintf"))
                .sorted()
                .map(name -> name
                        + (NOT_DETERMINISTIC.matcher(name).matches()
                                ? ", which is not deterministic"
                                : ", which the gateway does not provide"))
                .toList();
        if (!lacking.isEmpty()) {
            throw new PolicyException("it calls " + String.join("; and ", lacking));
        }
    }

    OpaWasm_ModuleExports opa() {
        return opa;
    }

    int pages() {
        return memory.pages();
    }

    int copyIn(byte[] bytes) {
        int address = opa.opaMalloc(bytes.length);
        memory.write(address, bytes);
        return address;
    }

    /** The address of the value, or 0 if this is not JSON. */
    int parse(byte[] json) {
        return opa.opaJsonParse(copyIn(json), json.length);
    }

    String result(int address) {
        return text(address, MAX_RESULT_BYTES);
    }

    JsonNode value(int address) {
        try {
            return JSON.readTree(text(opa.opaJsonDump(address), MAX_ARGUMENT_BYTES));
        } catch (JsonProcessingException e) {
            throw new PolicyException("it made a value that is not JSON", e);
        }
    }

    private int sprintf(int format, int values) {
        return parse(TextNode.valueOf(Sprintf.format(value(format).asText(), value(values)))
                .toString()
                .getBytes(UTF_8));
    }

    /** Bounded, because what is copied out no longer counts against the instance's memory. */
    private String text(int address, int limit) {
        int length = 0;
        while (memory.read(address + length) != 0) {
            if (++length > limit) {
                throw new PolicyException("it made a value of more than " + (limit >> 20) + " MiB");
            }
        }
        return new String(memory.readBytes(address, length), UTF_8);
    }

    private static HostFunction function(String name, int parameters, int results, WasmFunctionHandle body) {
        return new HostFunction(
                "env",
                name,
                FunctionType.of(
                        Collections.nCopies(parameters, ValType.I32), Collections.nCopies(results, ValType.I32)),
                body);
    }
}
