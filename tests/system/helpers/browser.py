"""Headless Chromium, and the dashboard as a user handles it."""
import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from lab import wait_for
from service import Remote

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--renderer-process-limit=1", "--disable-site-isolation-trials",
         "--no-proxy-server", "--host-resolver-rules=MAP lab.test 127.0.0.1"]
HOSTILE = "<img src=x onerror=alert(1)>'$(touch${IFS}taken)\"`touch taken`"


def address(daemon):
    return f"http://127.0.0.1:{Remote(daemon).port}/"


def start_chromium(folder):
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and driver, "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in [*FLAGS, f"--user-data-dir={folder}", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(driver), options=options)


class Page:
    def __init__(self, driver):
        self.driver, self.script = driver, driver.execute_script
        self.resize(1280)

    def resize(self, width):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})

    def open(self, url, token=None):
        self.driver.get("about:blank")
        self.driver.get(url)
        wait_for(lambda: self.count("main[aria-busy=false]"), "the first view")
        if token:
            self.unlock(token)

    def close(self):
        """Leaves the page, forgets its token and theme, and returns the console's complaints."""
        self.script("if (location.host) { sessionStorage.clear(); localStorage.clear(); }")
        self.driver.get("about:blank")
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] in ("WARNING", "SEVERE")]

    def go(self, view, title):
        self.script("location.hash = arguments[0]", view)
        self.expect(title, "h1, .empty")

    def count(self, selector):
        return self.script("return document.querySelectorAll(arguments[0]).length", selector)

    def text(self, selector="main"):
        parts = self.script("return [...document.querySelectorAll(arguments[0])]"
                            ".map(each => each.innerText)", selector)
        return "\n".join(parts).replace("\xa0", " ")

    def expect(self, text, selector="main"):
        try:
            wait_for(lambda: text in self.text(selector), f"{text!r} in {selector}")
        except AssertionError as error:
            raise AssertionError(f"{error}; the page says:\n{self.text('body')}") from None

    def use(self, label, act):
        """Finds a control by its words, again if the view is redrawn meanwhile."""
        path = ("(//a | //button | //label)"
                f"[@aria-label='{label}' or starts-with(normalize-space(), '{label}')]")

        def attempt():
            try:
                return [act(self.driver.find_element(By.XPATH, path))]
            except (NoSuchElementException, StaleElementReferenceException):
                return None
        return wait_for(attempt, f"a control named {label}")[0]

    def click(self, label):
        self.use(label, lambda control: control.click())

    def press(self, label):
        self.use(label, lambda control: control.send_keys(Keys.ENTER))

    def type(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def unlock(self, token):
        self.press("Unlock")
        self.type(token, Keys.ENTER)
        self.expect("Lock", "#access")
        wait_for(lambda: not self.count("dialog[open]"), "the dialog to close")
        wait_for(lambda: self.count("main[aria-busy=false]"), "the unlocked view")

    def plotted(self, description):
        """The labelled series of a chart."""
        return self.script("""
            const canvas = document.querySelector(`canvas[aria-label^="${arguments[0]}"]`);
            return Object.fromEntries(Chart.getChart(canvas).data.datasets
                .filter(each => each.label).map(each => [each.label, each.data]));""", description)

    def draw(self, view, part, profile):
        """The text of a part of a view, for a profile that no board at hand would give."""
        return self.script("""
            const [view, part, json] = arguments;
            const files = ['./api.js', './dom.js', `./views/${view}.js`];
            return Promise.all(files.map(file => import(file))).then(([api, dom, parts]) =>
                dom.h('div', {}, parts[part](api.toProfile(json))).textContent);
            """, view, part, profile).replace("\xa0", " ")
