package io.floegate.loadtests.benchmark;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** Contenders take turns in short rounds, so that whatever else the machine does falls on all alike. */
record Race(int rounds, int roundSeconds) {
    private static final String ROW = "  %-24s %10s %18s %12s %10s %10s%n";

    record Score(Sample total, Latencies latencies) {
        double timesTheRateOf(Score other) {
            return total.perSecond() / other.total.perSecond();
        }
    }

    /** @param perSecond the arrival rate at which latency is measured */
    List<Score> run(PrintStream out, String title, int perSecond, List<? extends Contender> contenders)
            throws IOException, InterruptedException {
        out.printf("%n%s; latency at %s a second%n", title, perSecond);
        List<List<Sample>> samples =
                contenders.stream().<List<Sample>>map(each -> new ArrayList<>()).toList();
        List<Latencies> latencies =
                contenders.stream().map(each -> new Latencies()).toList();
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < contenders.size(); i++) {
                samples.get(i).add(contenders.get(i).run(roundSeconds));
                contenders.get(i).pace(perSecond, 1, latencies.get(i));
            }
        }
        out.printf(ROW, "", "a second", "in its rounds", "CPU us each", "p50 ms", "p99 ms");
        var scores = new ArrayList<Score>();
        for (int i = 0; i < contenders.size(); i++) {
            var score = new Score(samples.get(i).stream().reduce(Sample.NONE, Sample::plus), latencies.get(i));
            var rates = samples.get(i).stream().mapToDouble(Sample::perSecond).summaryStatistics();
            out.printf(
                    ROW,
                    contenders.get(i).name(),
                    Math.round(score.total().perSecond()),
                    Math.round(rates.getMin()) + " to " + Math.round(rates.getMax()),
                    Math.round(score.total().cpuMicrosEach()),
                    Figure.format(score.latencies().millisAt(50)),
                    Figure.format(score.latencies().millisAt(99)));
            scores.add(score);
        }
        return scores;
    }
}
