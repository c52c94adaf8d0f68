# SPDX-License-Identifier: GPL-2.0-or-later
"""Headless Chromium, and speedscope's page in it. Only local files are opened."""

import contextlib
import fcntl
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, need_program, run

SPEEDSCOPE = "speedscope@1.25.0"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1300,900"]


@contextlib.contextmanager
def chromium():
    """Gives Selenium's driver. Downloads go to the current directory."""
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = need_program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    options.add_experimental_option("prefs", {"download.default_directory": os.getcwd()})
    service = webdriver.chrome.service.Service(need_program("chromedriver"))
    with tempfile.TemporaryDirectory() as profile:
        for flag in FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        with webdriver.Chrome(service=service, options=options) as driver:
            driver.implicitly_wait(60)
            yield driver


def wait_until(driver, condition):
    from selenium.webdriver.support.wait import WebDriverWait
    return WebDriverWait(driver, 60, 0.1).until(lambda _: condition())


def keep_screenshot(driver, name):
    """For people to look at, in build/screenshots."""
    (BUILD / "screenshots").mkdir(exist_ok=True)
    driver.save_screenshot(str(BUILD / "screenshots" / f"{name}.png"))


def speedscope_files():
    """The directory of speedscope's page, which npm installs on first use."""
    prefix = BUILD / "test-cache" / SPEEDSCOPE
    prefix.mkdir(parents=True, exist_ok=True)
    release = prefix / "node_modules/speedscope/dist/release"
    with open(prefix / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not release.exists():
            run(need_program("npm"), "install", "--ignore-scripts", "--no-audit", "--prefix",
                prefix, SPEEDSCOPE, timeout=300)
    return release


def click(driver, element):
    from selenium.webdriver import ActionChains
    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    ActionChains(driver).move_to_element(element).click().perform()


def press(driver, keys):
    from selenium.webdriver import ActionChains
    ActionChains(driver).send_keys(keys).perform()


def click_text(driver, text):
    driver.find_element("xpath", f"//*[contains(text(), '{text}')]").click()


def open_in_speedscope(driver, path):
    driver.get((speedscope_files() / "index.html").as_uri())
    driver.find_element("id", "file").send_keys(str(Path(path).resolve()))
    click_text(driver, "Left Heavy")


def as_speedscope_reads(driver, path):
    """Has speedscope import a file and save what it understood, in its own format."""
    Path("opened").mkdir()
    open_in_speedscope(driver, shutil.move(path, "opened"))
    click_text(driver, "Export")
    return wait_until(driver, lambda: next(Path().glob("*.speedscope.json"), None))
