"""Make the README's screenshots from a new demo. It needs the test dependencies, and Chromium on PATH.

python -m benchmarks.screenshots
"""

import io
import shutil
import tempfile
from typing import Any

from PIL import Image, ImageOps
from playwright.sync_api import Browser, FrameLocator, Page, expect, sync_playwright

from tests.support.desk import ROOT, LiveDesk

FOLDER = ROOT / "docs" / "images"
SCALE = 1.5
DESKTOP: dict[str, Any] = {"viewport": {"width": 1440, "height": 860}}
PHONE: dict[str, Any] = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "color_scheme": "dark"}


def open_demo(browser: Browser, url: str, device: dict[str, Any]) -> Page:
    page = browser.new_page(device_scale_factor=SCALE, timezone_id="America/Los_Angeles", **device)
    page.goto(url)
    expect(page.frame_locator("#staff").locator("body[data-live]")).to_be_attached()
    return page


def ask_for_refund(page: Page) -> FrameLocator:
    """Returns the staff's frame, once the request's card is open in it."""
    chat, staff, words = page.frame_locator("#chat"), page.frame_locator("#staff"), page.locator(".tries .primary")
    words.click()
    chat.locator(".ask .primary").click()
    expect(chat.locator(".status[data-status=pending]")).to_be_visible()
    expect(staff.locator("#card blockquote")).to_have_text(words.inner_text())
    return staff


def picture(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)  # Counts and the chat's last message settle.
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(image: Image.Image, name: str) -> None:
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(
        FOLDER / name, optimize=True
    )
    print(f"{name}: {(FOLDER / name).stat().st_size // 1024} KiB")


def desktop(browser: Browser, url: str) -> None:
    page = open_demo(browser, f"{url}/?lang=en", DESKTOP)
    ask_for_refund(page)
    page.locator("h1").click()
    save(picture(page), "demo.png")

    page.goto(f"{url}/staff/inbox/")
    page.locator(".entry", has_text="Sam Whitlock").click()
    expect(page.get_by_role("button", name="Use this reply")).to_be_visible()
    save(picture(page), "inbox.png")


def phone(browser: Browser, url: str) -> None:
    page = open_demo(browser, f"{url}/?lang=zh", PHONE)
    card_url = ask_for_refund(page).locator("body").evaluate("() => location.href")
    page.goto(f"{url}/chat/?lang=zh")
    expect(page.locator(".status[data-status=pending]")).to_be_visible()
    chat = picture(page)
    page.goto(card_url)
    screens = [ImageOps.expand(screen, 24, "#34353f") for screen in (chat, picture(page))]
    both = Image.new("RGB", (2 * screens[0].width, screens[0].height))
    for place, screen in enumerate(screens):
        both.paste(screen, (place * screen.width, 0))
    save(both, "phone.png")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    expect.set_options(timeout=20_000)
    with tempfile.TemporaryDirectory() as folder, LiveDesk(folder, demo=True) as desk, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        desktop(browser, desk.url)
        phone(browser, desk.url)


if __name__ == "__main__":
    main()
