package io.floegate.loadtests.benchmark;

import java.util.List;

/** Draws each figure as a bar beside its aim. Bars are scaled so that all aims lie on one line, and longer is better. */
final class Plot {
    private static final int LEFT = 400;
    private static final int AIM = 110;
    private static final int LONGEST = 300;
    private static final int ROW = 28;

    private Plot() {}

    static String of(List<Figure> figures) {
        int height = ROW * figures.size() + 50;
        var svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 %1$s" width="860" height="%1$s" font-family="sans-serif" font-size="13" fill="#1f2933">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="%2$s" y="20" text-anchor="middle">the aim</text>
                <text x="%3$s" y="20" text-anchor="end">better →</text>
                """.formatted(height, LEFT + AIM, LEFT + LONGEST));
        for (int row = 0; row < figures.size(); row++) {
            Figure figure = figures.get(row);
            double share = figure.moreIsBetter() ? figure.ratio() / figure.aim() : figure.aim() / figure.ratio();
            int top = 34 + ROW * row;
            svg.append("""
                    <text x="%s" y="%s" text-anchor="end">%s</text>
                    <rect x="%s" y="%s" width="%s" height="18" rx="2" fill="%s"/>
                    <text x="%s" y="%2$s"><tspan font-weight="bold">%s</tspan> (%s)</text>
                    """.formatted(
                            LEFT - 10,
                            top + 14,
                            figure.label(),
                            LEFT,
                            top,
                            Math.min(LONGEST, Math.round(AIM * share)),
                            figure.meetsAim() ? "#2b7a9b" : "#d98a2b",
                            LEFT + LONGEST + 10,
                            Figure.format(figure.ratio()),
                            figure.aimInWords()));
        }
        return svg.append("<path d=\"M%s 26V%s\" stroke=\"#1f2933\" stroke-dasharray=\"3 3\"/>\n</svg>\n"
                        .formatted(LEFT + AIM, height - 12))
                .toString();
    }
}
