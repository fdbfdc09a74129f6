"""A live service, and headless Chromium to look at it."""

import shutil
import threading
from contextlib import contextmanager

import uvicorn
from playwright.sync_api import sync_playwright

from fastem import web
from fastem.web.app import create_app

LAPTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 740}

FAULTS = """() => {
  const faults = [];
  for (const passage of document.querySelectorAll(".fe-passage")) {
    const labels = [...passage.querySelectorAll(".fe-label, .fe-role")];
    const boxes = labels.map((label) => [label.textContent, label.getBoundingClientRect()]);
    const words = [], walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.parentElement.closest(".fe-over") || !node.data.trim()) continue;
      const range = new Range();
      range.selectNode(node);
      for (const box of range.getClientRects()) words.push([node.data, box]);
    }
    boxes.forEach(([name, a], i) => {
      for (const [other, b] of [...boxes.slice(i + 1), ...words]) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 0.5 && down > 0.5) faults.push(`${name} overlaps ${other}`);
      }
    });
    for (const label of labels) {
      if (label.scrollWidth > label.clientWidth) faults.push(`${label.textContent} is cut off`);
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}"""
"""A script that lists what makes the pictures on a page hard to read."""


@contextmanager
def running(model, **settings):
    """The address of a service on a free port of this machine."""
    server = uvicorn.Server(uvicorn.Config(create_app(model, **settings), log_level="warning", ws="none"))
    with web.listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    path = shutil.which("chromium")
    assert path, "the browser tests need chromium on the PATH; on Debian, run: make browser"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
