"""Drive Jupyter Book, Chromium and JupyterLab, for the tests and for benchmarks/book.py."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from bookbuild import ROOT
from bookbuild.notebooks import ONE_THREAD

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
LAB_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
    "apputils-extension/notification": {"fetchNews": "false"},
}


def build(source: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """Build a book as `make book` does, with warnings as errors. The log is in `stdout`."""
    program = Path(sys.executable).with_name("jupyter-book")
    command = [str(program), "build", str(source), "--all", "-W", "--keep-going", *options]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def find_chromium() -> str | None:
    """The browser that CHROMIUM names, or else the first one on the PATH."""
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


def unfold(page: Page) -> None:
    """Open every fold of a built page, and show what its predictions hide."""
    page.locator("article details").evaluate_all("all => all.forEach(e => e.open = true)")
    page.locator(".veil").evaluate_all("all => all.forEach(e => e.hidden = false)")


@contextmanager
def run_in_lab(browser: Browser, notebook: Path) -> Iterator[Page]:
    """Start JupyterLab on a copy of the notebook's folder, run every cell, and yield the page."""
    calm = browser.new_context(reduced_motion="reduce")  # so that nothing plays by itself
    with tempfile.TemporaryDirectory() as name, calm as context:
        home = Path(name)
        skip = shutil.ignore_patterns(".*", "_build", "node_modules")
        shutil.copytree(notebook.parent, home / "work", ignore=skip)
        with _lab_server(home) as (url, token):
            page = context.new_page()
            page.set_default_timeout(180_000)
            page.goto(f"{url}/lab/tree/{notebook.name}?token={token}")
            page.wait_for_selector(".jp-Notebook .jp-Cell")
            page.wait_for_function(
                "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
            )
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
            yield page
            page.close()


@contextmanager
def _lab_server(home: Path) -> Iterator[tuple[str, str]]:
    """A server started as Binder starts it, so that only `start` limits its threads."""
    for plugin, settings in LAB_SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    environment = {
        "JUPYTER_TOKEN": token,
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--port-retries=0",
        f"--LabApp.app_settings_dir={ROOT / 'bookbuild' / 'jupyterlab'}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    log = home / "log"
    with log.open("w") as stream:
        server = subprocess.Popen(
            [ROOT / "start", sys.executable, "-m", "jupyterlab", *options],
            cwd=home / "work",
            env={k: v for k, v in os.environ.items() if k not in ONE_THREAD} | environment,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + 120
        # The server writes this file once it is listening.
        while not any(home.glob("runtime/jpserver-*.html")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        server.wait()
