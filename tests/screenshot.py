"""Take the picture of the demo page that the docs show: ``python -m tests.screenshot``."""

from pathlib import Path

import fastem
from tests.browsing import chromium, running

IMAGE = Path(__file__).parents[1] / "docs" / "images" / "demo.png"

if __name__ == "__main__":
    with running(fastem.load()) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 600}, device_scale_factor=2)
        page.goto(address)
        page.get_by_role("button", name="Signalling").click()
        page.wait_for_selector("#results[aria-busy=false] .fe-arc")
        page.screenshot(path=IMAGE, full_page=True)
    print(IMAGE)
