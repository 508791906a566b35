import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from benchmarks.import_orders import write_orders
from tests.support.desk import LiveDesk
from tests.support.imports import SAMPLES
from tests.support.programs import eventually


def stored(desk, query):
    with closing(sqlite3.connect(desk.folder / "handoff.sqlite3")) as database:
        return database.execute(query).fetchone()[0]


def signed_in_page(desk, browser):
    session = desk.python(
        "from django.test import Client; client = Client(); client.force_login(make_staff('owner'));"
        "print(client.session.session_key)"
    )
    page = browser.new_page(base_url=desk.url)
    page.context.add_cookies([{"name": "handoff_session", "value": session.strip(), "url": desk.url}])
    return page


def test_an_upload_is_previewed_and_imported_once_although_the_desk_is_killed_midway(tmp_path, browser):
    orders = write_orders(tmp_path / "orders.csv", 9000)
    desk = LiveDesk(tmp_path / "desk")
    assert "Variants: 6 new" in desk.manage("import_shop", SAMPLES / "shopify_products.csv")
    page = signed_in_page(desk, browser)
    with desk:
        page.goto("/staff/imports/")
        page.get_by_label("CSV or xlsx files").set_input_files(tmp_path / "orders.csv")
        page.get_by_role("button", name="Check and preview").click()
        page.get_by_role("button", name="Import now").click(timeout=120_000, no_wait_after=True)
        eventually(lambda: stored(desk, "SELECT count(*) FROM shop_order"), 120)
        desk.kill()
        assert stored(desk, "SELECT count(*) FROM shop_order") < orders
        desk.start()
        page.goto("/staff/imports/1/")
        expect(page.get_by_text("Imported", exact=True)).to_be_visible(timeout=120_000)
        expect(page.get_by_role("row", name="Orders 3,000 0 0")).to_be_visible()
        assert stored(desk, "SELECT count(*) FROM shop_orderline") == 9000
