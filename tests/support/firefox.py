"""The stock Firefox, driven over WebDriver BiDi. Playwright drives only its own build of it.

Import the `firefox` fixture into a conftest.py or a test module.
"""

import itertools
import json
import os
import re
import shutil
import subprocess
from contextlib import closing
from threading import Thread

import pytest
import websocket

USUAL_NAMES = (
    "firefox",
    "firefox-esr",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
)
PATIENCE = 120  # seconds
ENTER, END = "\ue007", "\ue010"


class Firefox:
    """One tab. `errors` collects its console's errors, and files are saved in `downloads`."""

    def __init__(self, socket, downloads):
        self.downloads, self.errors = downloads, []
        self._socket, self._ids, self._saved = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.downloadEnd"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def _receive(self):
        message = json.loads(self._socket.recv())
        if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
            self.errors.append(message["params"]["text"])
        if message.get("method") == "browsingContext.downloadEnd":
            self._saved.append(message["params"])
        return message

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := self._receive()).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def resize(self, width, height):
        viewport = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.tab, viewport=viewport)

    def evaluate(self, expression):
        """The value of a JavaScript expression, which may use `await`."""
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        target = {"context": self.tab}
        outcome = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def wait_for(self, condition):
        """The value of a JavaScript expression, once it is true."""
        return self.evaluate(f"""new Promise((done, fail) => {{
            const look = (found = {condition}) => found ? done(found) : setTimeout(look, 50);
            setTimeout(fail, {PATIENCE * 500}, new Error({json.dumps(condition)}));
            look();
        }})""")

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        self.wait_for(f"{element}?.checkVisibility()")
        self.evaluate(f"{element}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
        box = self.evaluate(f"{element}.getClientRects()[0]")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def type(self, keys, into=None):
        """Press keys. `into` selects an element to focus first, whose text they replace."""
        if into:
            element = f"document.querySelector({json.dumps(into)})"
            self.evaluate(f"({element}.focus(), {element}.select?.())")
        self._act("key", [{"type": t, "value": key} for key in keys for t in ("keyDown", "keyUp")])

    def saved_file(self):
        """Wait for the next download to finish."""
        while not self._saved:
            self._receive()
        return self.downloads / self._saved.pop(0)["filepath"]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = next(filter(None, map(shutil.which, USUAL_NAMES)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox was found.")
    profile, downloads = tmp_path_factory.mktemp("firefox"), tmp_path_factory.mktemp("downloads")
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (
        f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in settings.items()
    )
    (profile / "user.js").write_text("\n".join(lines), "utf-8")
    command = [program, "--headless", "--no-remote", "--profile", profile]
    # On Windows the program would otherwise hand over to another process and end.
    command += ["--wait-for-browser"] if os.name == "nt" else []
    command += ["--remote-debugging-port", "0"]
    output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", errors="replace", **output) as process:
        try:
            lines = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            address = next(filter(None, lines))[1]
            # Firefox would stop once it had filled the pipe.
            Thread(target=process.stderr.read, daemon=True).start()
            socket = websocket.create_connection(
                f"{address}/session", PATIENCE, suppress_origin=True, http_no_proxy=["*"]
            )
            with closing(socket):
                tab = Firefox(socket, downloads)
                yield tab
                tab.send("browser.close")
            process.wait(PATIENCE)
        finally:
            process.kill()
