package io.floegate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.runtime.Memory;
import com.fasterxml.jackson.databind.JsonNode;
import com.styra.opa.wasm.OpaWasm_ModuleExports;
import java.time.Duration;

/**
 * One instance of a bundle's Wasm module. It may be handed to another thread, but only one thread may use it at a time.
 *
 * <p>The bundle's data is parsed once. Each evaluation starts from the heap as it was then, so nothing carries over.
 */
public final class PolicyEngine {
    /** Larger inputs are refused before they can exhaust the instance's memory. Split a long list of targets. */
    public static final int MAX_INPUT_BYTES = 4 << 20;

    /** A node ends when its heap runs out, so an evaluation must be cut off well before. */
    static final int MAX_PAGES = (int) (Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4) / Memory.PAGE_SIZE);

    private static final int GROWN_PAGES = (32 << 20) / Memory.PAGE_SIZE;
    private static final Duration CPU_TO_LOAD = Duration.ofSeconds(10);
    private static final Duration CPU_TO_EVALUATE = Duration.ofSeconds(1);
    private static final long CPU_NANOS_PER_INPUT_BYTE = 4000;
    private static final String ENTRYPOINT = "floegate/decision";
    private static final int JSON_FORMAT = 0;
    private static final String RESULT_START = "[{\"result\":";
    private static final String RESULT_END = "}]";

    private final Watchdog watchdog = new Watchdog();
    private final WasmHost host;
    private final int entrypoint;
    private final int data;
    private final int emptyHeap;
    private boolean broken;

    PolicyEngine(CompiledPolicy policy, int maxPages) {
        watchdog.begin(CPU_TO_LOAD);
        try {
            host = new WasmHost(policy, maxPages);
            JsonNode id = host.value(host.opa().entrypoints()).path(ENTRYPOINT);
            if (!id.isInt()) {
                throw new PolicyException("it has no entrypoint " + ENTRYPOINT);
            }
            entrypoint = id.intValue();
            data = host.parse(policy.data());
            if (data == 0) {
                throw new PolicyException("its data.json is not JSON");
            }
            emptyHeap = host.opa().opaHeapPtrGet();
        } catch (RuntimeException | StackOverflowError e) {
            throw policy.unloadable(e);
        } finally {
            watchdog.end();
        }
    }

    /**
     * Returns the decision as a JSON object.
     *
     * @throws PolicyException if the evaluation fails or runs away, or the policy has no decision for this input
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

    /** Whether a large evaluation has left it with much memory, which it never gives back. Build a new one then. */
    public boolean grown() {
        return host.pages() > GROWN_PAGES;
    }

    int memoryPages() {
        return host.pages();
    }

    private String run(byte[] input) {
        if (broken) {
            throw new PolicyException("This policy engine was broken by an earlier evaluation");
        }
        broken = true;
        watchdog.begin(CPU_TO_EVALUATE.plusNanos(CPU_NANOS_PER_INPUT_BYTE * input.length));
        try {
            OpaWasm_ModuleExports opa = host.opa();
            opa.opaHeapPtrSet(emptyHeap);
            int address = host.copyIn(input);
            String json = host.result(
                    opa.opaEval(0, entrypoint, data, address, input.length, opa.opaHeapPtrGet(), JSON_FORMAT));
            broken = false;
            return json;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw new PolicyException(whyItFailed(e), e);
        } finally {
            watchdog.end();
        }
    }

    private String whyItFailed(Throwable failure) {
        if (watchdog.fired()) {
            return "The policy's evaluation was cut off for taking too long";
        }
        return failure instanceof OutOfMemoryError
                        || String.valueOf(failure.getMessage()).startsWith("opa_malloc")
                ? "The policy's evaluation was cut off for taking too much memory"
                : "The policy's evaluation failed";
    }
}
