import csv
import io
import zipfile
from datetime import UTC, datetime

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from openpyxl import Workbook

from tests.support.imports import everything, sample, stored_order
from tickets.models import AuditEntry
from tickets.shop.errors import Refusal
from tickets.shop.imports import sheets
from tickets.shop.imports.summary import Note
from tickets.shop.models import Order, Product, Variant

ORDERS = "order,status,sku,quantity,price"
NOTHING = [[], [], [], []]


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def separated(text, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows_of(text))
    return out.getvalue()


def workbook(*tables, formats=None):
    book, out = Workbook(), io.BytesIO()
    for number, rows in enumerate(tables):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    book.save(out)
    return out.getvalue()


SAVED_AS = {
    "semicolons": lambda text: "sep=;\n" + separated(text, ";"),
    "unicode text": lambda text: separated(text, "\t").encode("utf-16"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "windows": lambda text: separated(text, ",").encode("cp1252"),
    "title and blank rows": lambda text: "Export of March\n\n" + text + ",,,\n\n",
    "capitals": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
    "pasted from the web": lambda text: text.replace("Desk Lamp", "Desk\xa0Lamp").replace("ü", "u\u0308", 1),
    "xlsx": lambda text: workbook([["Read me"]], rows_of(text)),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_means_the_same_however_it_was_saved(files, way):
    texts = [sample(name) for name in ("products", "orders", "shopify_products", "shopify_orders")]
    with transaction.atomic():
        files.load(*texts)
        clean = everything()
        transaction.set_rollback(True)
    files.load(*map(SAVED_AS[way], texts))
    assert everything() == clean != NOTHING


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["台灯", "T恤", "陶喆的保温杯"])
def test_one_chinese_name_far_down_a_file_is_read(files, encoding, name):
    files.load(("product,price\n" + "Plain,1\n" * 600 + f"{name},2\n").encode(encoding))
    assert Variant.objects.get(price=200).product.name == name


def test_chinese_headings_statuses_and_signs(files):
    files.load("订单号,状态,货号,数量,单价,币种,国家\nA1,已发货,X,２,￥1280.5,RMB,中国".encode("gbk"))
    order = stored_order("A1")
    assert (order.status, order.total, order.currency, order.ship_to.country) == ("shipped", 256100, "CNY", "CN")


def test_a_workbooks_numbers_and_dates_are_read_as_they_show(files):
    products = [["product", "sku", "price"], ["A", 1151293680, 0.1 + 0.2], ["B", 42, 3]]
    orders = [
        [*ORDERS.split(","), "date"],
        [1001, "paid", 1151293680, 2.0, 47.84, datetime.fromisoformat("2026-03-02")],
    ]
    files.load(workbook(products, orders, formats={"B3": "00000"}))
    assert list(Variant.objects.values_list("sku", "price")) == [("1151293680", 30), ("00042", 300)]
    assert (stored_order("1001").total, stored_order("1001").placed_at) == (9568, datetime(2026, 3, 2, tzinfo=UTC))


@pytest.mark.parametrize(
    ("written", "currency", "minor"),
    [
        ("$1,234.50", "USD", 123450),
        ("1.234,50 €", "EUR", 123450),
        ("1\u202f234,5", "EUR", 123450),
        ("CHF 1'234.50", "CHF", 123450),
        ("1,23,456.00", "INR", 12345600),
        ("$12", "CAD", 1200),
        ("12元", "CNY", 1200),
        (".5", "USD", 50),
        ("1.2345E+03", "USD", 123450),
        ("¥1,200", "JPY", 1200),
        ("1200.00", "JPY", 1200),
        ("1.234", "KWD", 1234),
        ("0,125", "KWD", 125),
    ],
)
def test_amounts_are_exact(files, written, currency, minor):
    files.load(f"product;price;currency\nA;{written};{currency}")
    assert Variant.objects.get().price == minor


@pytest.mark.parametrize(
    "written", ["1.234", "12.3456", "1,2,3", "€5", "-1", "free", "NaN", "1e3", "9" * 70, "1 2.3.4"]
)
def test_doubtful_amounts_are_refused(files, written):
    with pytest.raises(Refusal, match=r"row 2: price is “"):
        files.load(f"product;price\nA;{written}")


def test_other_rows_settle_the_decimal_mark_and_the_order_of_dates(files):
    files.load(f"{ORDERS},date\n".replace(",", ";") + "1;paid;A;1;1.234;01/02/2026\n2;paid;A;1;9,50;25/02/2026")
    assert (stored_order("1").total, stored_order("1").placed_at) == (123400, datetime(2026, 2, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    "written",
    [
        "2026/3/2 15:00",
        "2026-03-02T23:00:00+08:00",
        "2 Mar 2026 3:00 PM",
        "March 2, 2026 23:00 GMT+8",
        "02.03.2026 15:00",
        "2026年3月2日 下午3:00",
        "46083.625",
    ],
)
def test_dates_in_many_spellings(files, written):
    files.load(f'{ORDERS},date\n1,paid,A,1,1,"{written}"')
    assert stored_order("1").placed_at == datetime(2026, 3, 2, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{ORDERS},date\n1,paid,A,1,1,01/02/2026", "row 2: date is “01/02/2026”. The day or the month"),
        (f"{ORDERS},date\n1,paid,A,1,1,March 2026", "row 2: date is “March 2026”. Write a date"),
        (f"{ORDERS}\n1,paid,A,1,1\n\n2,paid,1.15E+09,1,1", "row 4: sku is “1.15E+09”. Excel has rounded"),
        (f"{ORDERS}\n1,lost,A,1,1", "row 2: status is “lost”. Write one of: unpaid, paid, shipped"),
        (f"{ORDERS}\n1,paid,A,1,1\n1,shipped,B,1,1", "row 3: status is “shipped”. Row 2 has “paid”"),
        (f"{ORDERS}\n1,paid,A,0,1", "row 2: quantity is “0”"),
        (f"{ORDERS}\n1,paid,A,1.5,1", "row 2: quantity is “1.5”"),
        (f"{ORDERS}\n1,paid,A,1", "row 2: price is empty"),
        (f"{ORDERS}\n,paid,A,1,1", "row 2: order is empty"),
        (f"{ORDERS}\n1,paid,A,1,1,50", "row 2: This row has more cells"),
        (f'{ORDERS}\n1,paid,"A,1,1\n2,paid,A,1,1', "row 2: A quotation mark"),
        (f"{ORDERS},email\n1,paid,A,1,1,nobody", "row 2: email is “nobody”"),
        (f"{ORDERS},currency\n1,paid,A,1,1,ZZZ", "row 2: currency is “ZZZ”"),
        (f"{ORDERS},refunded\n1,paid,A,1,1,2", "row 2: Order 1 has refunds of $2.00, but only $1.00 was paid"),
        (f"{ORDERS},total\n1,paid,A,1,1,2", "row 2: total is “2”. The order's lines"),
        (f"{ORDERS},tracking link\n1,paid,A,1,1,javascript:x", "row 2: tracking link is “javascript:x”"),
        (f"{ORDERS},price\n1,paid,A,1,1,2", "row 1: Two columns are headed “price”"),
        ("status,email,product,quantity,price\npaid,,A,1,1", "row 1: This looks like “Handoff orders”"),
        ("Type,Name,Regular price,Parent\nvariation,A,1,id:9", "row 2: Parent is “id:9”"),
        ("product,price\n" + "x" * 501 + ",1", "longer than 500 characters"),
        ("product,price,notes\nA,1," + "x" * 1_000_001, "row 2: A cell holds more than 1,000,000"),
        ("product,sku,price\nLamp,A,1\nTotal,,1", "row 3: product is “Total”. This looks like a row of totals"),
        (workbook([[*ORDERS.split(","), "tax"], [1, "paid", "A", 1, 5, 0.1]], formats={"F2": "0%"}), "tax is “10%”"),
        ("", "No header row was recognised"),
        (b"PK\x03\x04 cut short", "not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_before_any_file_changes_anything(files, content, message):
    with pytest.raises(Refusal, match=r"^2\.csv") as refusal:
        files.load(sample("products"), content)
    assert message in str(refusal.value)
    assert (everything(), Product.objects.count(), AuditEntry.objects.count()) == (NOTHING, 0, 0)


def test_a_rounded_phone_number_is_left_out_and_mentioned(files):
    summary = files.load(f"{ORDERS},email,phone\n1,paid,A,1,1,a@example.com,8.61381E+12")
    assert (stored_order("1").customer.phone, summary.notes[Note.ROUNDED].examples) == ("", ["1.csv:2"])


def test_a_workbook_that_unpacks_out_of_all_proportion_is_refused(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 11 * sheets.MB)
    with pytest.raises(Refusal, match="unpacks to more"):
        files.load(packed.getvalue())


def test_a_file_past_the_size_limit_is_refused(files, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_FILE", 10)
    with pytest.raises(Refusal, match="larger than"):
        files.load(sample("products"))


def test_a_preview_tells_the_same_and_changes_nothing(files):
    preview = files.load(sample("orders"), sample("products"), save=False)
    assert (everything(), AuditEntry.objects.count()) == (NOTHING, 0)
    real = files.load(sample("orders"), sample("products"))
    assert (preview.tallies, set(preview.notes)) == (real.tallies, {Note.NO_EMAIL})


def test_a_batch_takes_the_same_queries_however_many_orders_it_has(files):
    counts = []
    for numbers in (range(1), range(1, 30)):
        with CaptureQueriesContext(connection) as queries:
            files.load(f"{ORDERS},email\n" + "".join(f"{n},paid,A,1,1,c{n}@example.com\n" for n in numbers))
        counts.append(len(queries))
    assert (counts[0], Order.objects.count()) == (counts[1], 30)
