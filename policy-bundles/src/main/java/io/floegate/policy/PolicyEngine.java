package io.floegate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.fasterxml.jackson.databind.JsonNode;
import com.styra.opa.wasm.DefaultMappers;
import com.styra.opa.wasm.OpaWasm;
import com.styra.opa.wasm.OpaWasm_ModuleExports;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/**
 * One instance of a bundle's Wasm module, compiled to JVM bytecode. Building it takes up to a second, so never do that
 * on an event loop. It may be handed to another thread, but only one thread may use it.
 *
 * <p>The bundle's data is parsed once. Each evaluation starts from the heap as it was then, so nothing carries over.
 */
public final class PolicyEngine {
    /** Larger inputs are refused before they can exhaust the instance's memory. Split a long list of targets. */
    public static final int MAX_INPUT_BYTES = 4 << 20;

    private static final String ENTRYPOINT = "floegate/decision";
    private static final int INITIAL_PAGES = 32;
    private static final int MAX_PAGES = (256 << 20) / Memory.PAGE_SIZE;
    private static final int JSON_FORMAT = 0;
    private static final String RESULT_START = "[{\"result\":";
    private static final String RESULT_END = "}]";

    private final OpaWasm_ModuleExports opa;
    private final Memory memory;
    private final int entrypoint;
    private final int data;
    private final int emptyHeap;
    private boolean broken;

    /** @throws PolicyException if the bundle holds no usable module */
    public PolicyEngine(PolicyBundle bundle) {
        this(bundle, MAX_PAGES);
    }

    PolicyEngine(PolicyBundle bundle, int maxPages) {
        byte[] module = bundle.file("policy.wasm")
                .orElseThrow(() -> new PolicyException(
                        "Policy bundle " + bundle + " has no policy.wasm: build it with opa build --target wasm"));
        byte[] document = bundle.file("data.json").orElseGet(() -> "{}".getBytes(UTF_8));
        try {
            memory = new ByteArrayMemory(new MemoryLimits(INITIAL_PAGES, maxPages));
            opa = OpaWasm.builder()
                    .withInputStream(new ByteArrayInputStream(module))
                    .withJsonMapper(DefaultMappers.jsonMapper)
                    .withYamlMapper(DefaultMappers.yamlMapper)
                    .withMemory(memory)
                    .build()
                    .exports();
            entrypoint = findEntrypoint();
            data = opa.opaJsonParse(copyIn(document), document.length);
            if (data == 0) {
                throw new IOException("its data.json is not JSON");
            }
            emptyHeap = opa.opaHeapPtrGet();
        } catch (IOException | RuntimeException e) {
            throw new PolicyException("Policy bundle " + bundle + " cannot be loaded", e);
        }
    }

    /**
     * Returns the decision as a JSON object.
     *
     * @throws PolicyException if the evaluation fails, or the policy has no decision for this input
     */
    public String evaluate(String inputJson) {
        byte[] input = inputJson.getBytes(UTF_8);
        if (input.length > MAX_INPUT_BYTES) {
            throw new PolicyException(
                    "The policy's input has " + input.length + " bytes, and the limit is " + MAX_INPUT_BYTES);
        }
        String results = run(input);
        if (!results.startsWith(RESULT_START + "{")) {
            throw new PolicyException("The policy has no decision for this input");
        }
        return results.substring(RESULT_START.length(), results.length() - RESULT_END.length());
    }

    /** Whether an evaluation was cut short, which leaves the instance in an unknown state. Build a new one then. */
    public boolean broken() {
        return broken;
    }

    int memoryPages() {
        return memory.pages();
    }

    private String run(byte[] input) {
        if (broken) {
            throw new PolicyException("This policy engine was broken by an earlier evaluation");
        }
        broken = true;
        try {
            opa.opaHeapPtrSet(emptyHeap);
            int address = copyIn(input);
            int results = opa.opaEval(0, entrypoint, data, address, input.length, opa.opaHeapPtrGet(), JSON_FORMAT);
            String json = memory.readCString(results, UTF_8);
            broken = false;
            return json;
        } catch (RuntimeException | StackOverflowError e) {
            throw new PolicyException("The policy's evaluation failed", e);
        }
    }

    private int copyIn(byte[] bytes) {
        int address = opa.opaMalloc(bytes.length);
        memory.write(address, bytes);
        return address;
    }

    private int findEntrypoint() throws IOException {
        String entrypoints = memory.readCString(opa.opaJsonDump(opa.entrypoints()), UTF_8);
        JsonNode id = DefaultMappers.jsonMapper.readTree(entrypoints).path(ENTRYPOINT);
        if (!id.isInt()) {
            throw new IOException("it has no entrypoint " + ENTRYPOINT);
        }
        return id.intValue();
    }
}
