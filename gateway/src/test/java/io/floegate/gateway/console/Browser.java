package io.floegate.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH, used as a person would: by what is written on the page. It can reach only loopback. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");

    private static final String AXE = resource("/axe.min.js");

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;
    private final String console;

    Browser(URI gateway) throws IOException {
        var options = new ChromeOptions().setBinary(onPath("chromium"));
        options.addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1400,1000");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
        console = gateway + "/console/";
    }

    RemoteWebDriver driver() {
        return driver;
    }

    /** Loads a view's URL afresh. */
    Browser open(String view, String... namesAndValues) {
        driver.get(console + view + "?"
                + IntStream.range(0, namesAndValues.length / 2)
                        .mapToObj(i -> namesAndValues[2 * i] + "=" + Percent.encode(namesAndValues[2 * i + 1]))
                        .collect(joining("&")));
        return this;
    }

    Browser signOut() {
        open("").driver.executeScript("sessionStorage.clear(); localStorage.clear()");
        return this;
    }

    Browser signIn(User user) {
        return signOut()
                .open("")
                .type("id", user.name())
                .type("secret", user.secret() + Keys.ENTER)
                .sees("header", user.name());
    }

    /** Into the field of that name, in the dialog if one is open. */
    Browser type(String field, String text) {
        return act("[name=%s]".formatted(field), element -> true, element -> {
            if (element.getTagName().equals("input")) {
                element.clear();
            }
            element.sendKeys(text);
        });
    }

    Browser click(String text) {
        return click("", text);
    }

    Browser click(String within, String text) {
        return act(
                within + " :is(a, button, summary)",
                element -> element.getText().equals(text) && element.isEnabled(),
                WebElement::click);
    }

    /** Gives the button the focus, and presses Enter. */
    Browser enter(String within, String text) {
        return act(
                within + " button", element -> element.getText().equals(text), element -> element.sendKeys(Keys.ENTER));
    }

    /** The button in the row that has the text. */
    Browser clickInRow(String rowText, String button) {
        return act(
                "tr button",
                element -> element.getText().equals(button)
                        && element.findElement(By.xpath("ancestor::tr"))
                                .getText()
                                .contains(rowText),
                WebElement::click);
    }

    /** Previews what the open dialog holds, waits for those texts, and applies it with the button of that name. */
    Browser confirm(String verb, String... previewed) {
        patiently().until(() -> all("dialog form:not([aria-busy])").size() == 1);
        if (shown("dialog .primary").equals("Preview")) {
            click("Preview");
        }
        return sees("dialog", previewed).click("footer", verb).seesNoDialog();
    }

    Browser seesNoDialog() {
        patiently()
                .untilAsserted(() ->
                        assertThat(all("dialog")).as(() -> shown("dialog")).isEmpty());
        return this;
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** Plays a fault of the network: the page's next change at that path is made, but its reply is lost. */
    Browser loseReplyFrom(String path) {
        run("""
    const [path, real] = [arguments[0], fetch];
    window.fetch = async (url, request) => {
      const reply = await real(url, request);
      if (!url.endsWith(path) || request.method === 'GET' || request.body.includes('dryRun')) return reply;
      window.fetch = real;
      throw new TypeError('Failed to fetch');
    }""", path);
        return this;
    }

    /** The rules that axe finds broken, of any impact. */
    List<String> accessibilityFaults(String within) {
        text("body");
        if (run("return window.axe?.version") == null) {
            run(AXE);
        }
        Object faults = driver.executeAsyncScript(
                "axe.run(arguments[0], {resultTypes: ['violations']}).then(found => arguments[1](found.violations.map(one => `${one.id} (${one.impact}): ${one.nodes[0].html} ${one.nodes[0].failureSummary}`)))",
                within);
        return ((List<?>) faults).stream().map(String::valueOf).toList();
    }

    /** The buttons, links and fields that stick out of the window's sides. */
    List<?> controlsOffScreen() {
        text("body");
        return (List<?>)
                run(
                        "return [...document.querySelectorAll('button, a, input, select')].filter(one => one.checkVisibility()).filter(one => { const box = one.getBoundingClientRect(); return box.left < 0 || box.right > document.documentElement.clientWidth + 1; }).map(one => one.outerHTML)");
    }

    /** As a phone's if it is narrow. A window itself cannot be made that small. */
    Browser resize(int width, int height) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        return this;
    }

    Browser prefer(String colorScheme) {
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
        return this;
    }

    private void devTools(String command, Map<String, Object> parameters) {
        Client.to(URI.create(service.getUrl().toString()))
                .sendBytes(
                        "POST",
                        "/session/%s/goog/cdp/execute".formatted(driver.getSessionId()),
                        Json.bytes(Json.tree(Map.of("cmd", command, "params", parameters))))
                .expect(200);
    }

    /** Presses Tab until the button or link with that text has the focus, and then Enter. */
    Browser tabTo(String text) {
        text("body");
        for (int presses = 0; !driver.switchTo().activeElement().getText().equals(text); presses++) {
            assertThat(presses).as("presses of Tab to reach %s", text).isLessThan(100);
            press(Keys.TAB);
        }
        return press(Keys.ENTER);
    }

    Browser press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
        return this;
    }

    /** Waits until the element shows the texts, in that order. */
    Browser sees(String selector, String... texts) {
        patiently()
                .untilAsserted(() ->
                        assertThat(shown(selector)).as(() -> shown("body")).containsSubsequence(texts));
        return this;
    }

    /** Once nothing is loading any more. */
    String text(String selector) {
        patiently().until(() -> !all("main").isEmpty() && all("[aria-busy]").isEmpty());
        return shown(selector);
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    /** For people to look at. */
    Browser screenshot(String name) {
        assertThat(text("body")).isNotBlank();
        try {
            Files.write(
                    Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Script errors and breaches of the content security policy since the last call. A refused call is not one. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/v1/.* status of 4\\d\\d.*"))
                .toList();
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            // Closing the service leaves its process running.
            service.stop();
            service.close();
        }
    }

    static String section(String title) {
        return "section[aria-label='%s']".formatted(title);
    }

    private Browser act(String selector, Predicate<WebElement> fits, Consumer<WebElement> action) {
        patiently().untilAsserted(() -> {
            Optional<WebElement> found = all((all("dialog").isEmpty() ? "" : "dialog ") + selector).stream()
                    .filter(fits)
                    .findFirst();
            assertThat(found).as(() -> shown("body")).isPresent();
            action.accept(found.orElseThrow());
        });
        return this;
    }

    private String shown(String selector) {
        return all(selector).stream()
                .map(WebElement::getText)
                .collect(joining("\n"))
                .replaceAll("\\s+", " ");
    }

    /** An element can be replaced between being found and being used. */
    private static ConditionFactory patiently() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(40))
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    private static String resource(String name) {
        try (InputStream in = Browser.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
    }
}
