from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from tests.support.imports import sample
from tests.support.shop import make_staff
from tests.support.work import run_jobs
from tickets.imports import running, uploads
from tickets.models import AuditEntry, Job, Upload
from tickets.shop.models import Order

MANY = "order,status,sku,quantity,price\n" + "".join(f"{number},paid,A,1,1\n" for number in range(1200))


def is_stored(upload):
    return any(map(default_storage.exists, upload.stored_names))


@pytest.fixture
def owner(client, db, settings):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    client.force_login(make_staff("owner"))
    return client


def send(client, *texts):
    files = [SimpleUploadedFile(f"<b>{number}.csv", text.encode()) for number, text in enumerate(texts)]
    client.post(reverse("staff:imports"), {"files": files})
    run_jobs()
    return Upload.objects.first()


def page(client, upload):
    return client.get(reverse("staff:import", args=[upload.pk])).text


def press(client, button, upload):
    client.post(reverse(f"staff:{button}_import", args=[upload.pk]))
    run_jobs()
    upload.refresh_from_db()


def before_batch(monkeypatch, happen):
    """Call `happen(n)` in the transaction of each batch of orders, and return the first order of each."""
    firsts, write = [], running.write_orders

    def watched(batch, *args, **kwargs):
        firsts.append(batch[0].number)
        happen(len(firsts))
        return write(batch, *args, **kwargs)

    monkeypatch.setattr(running, "write_orders", watched)
    return firsts


def test_nothing_changes_until_the_owner_has_seen_the_preview(owner):
    upload = send(owner, sample("orders"), sample("products"))
    assert "#1 · 2026-03-25 14:05 · Being prepared · $64.29" in page(owner, upload)
    assert "<b>0" not in page(owner, upload)
    assert not Order.objects.exists()
    for _double_click in range(2):
        press(owner, "start", upload)
    assert (upload.status, Order.objects.count(), is_stored(upload)) == ("done", 3, False)
    assert AuditEntry.objects.get(event="imported").actor_name == "Owner"


def test_a_bad_file_shows_its_row_and_cannot_be_started(owner):
    upload = send(owner, "product,price\nLamp,cheap")
    press(owner, "start", upload)
    assert "row 2: price is “cheap”" in page(owner, upload)
    assert (upload.status, is_stored(upload)) == ("refused", False)


def test_files_are_deleted_when_discarded_or_left_for_a_day(owner):
    discarded, left, fresh = (send(owner, sample("orders")) for _upload in range(3))
    press(owner, "discard", discarded)
    Upload.objects.filter(pk=left.pk).update(created_at=timezone.now() - timedelta(hours=25))
    uploads.discard_stale_uploads()
    assert [is_stored(upload) for upload in (discarded, left, fresh)] == [False, False, True]


def test_only_an_owner_may_import(owner):
    upload = send(owner, sample("orders"))
    owner.force_login(make_staff("supervisor"))
    assert owner.get(reverse("staff:imports")).status_code == 403
    assert owner.post(reverse("staff:start_import", args=[upload.pk])).status_code == 403


def test_an_interrupted_import_goes_on_after_its_last_batch(owner, monkeypatch):
    upload = send(owner, MANY)

    def crash(batch):
        if batch == 2:
            raise OSError("the disk went away")

    firsts = before_batch(monkeypatch, crash)
    press(owner, "start", upload)
    assert (upload.status, Order.objects.count()) == ("importing", 500)
    assert 'value="1" max="3"' in page(owner, upload)
    run_jobs()
    upload.refresh_from_db()
    assert firsts == ["0", "500", "500", "1000"]
    assert (upload.status, upload.summary.orders.new, Order.objects.count()) == ("done", 1200, 1200)


def test_a_worker_that_has_lost_its_lease_stores_nothing_more(owner, monkeypatch):
    upload = send(owner, MANY)
    before_batch(monkeypatch, lambda batch: batch == 2 and Job.objects.update(lease=1))
    press(owner, "start", upload)
    assert (upload.status, Order.objects.count(), is_stored(upload)) == ("importing", 500, True)


def test_an_import_that_keeps_failing_stops_and_says_so(owner, monkeypatch):
    upload = send(owner, sample("orders"))
    before_batch(monkeypatch, lambda batch: 1 / 0)
    press(owner, "start", upload)
    for _attempt in range(uploads.MAX_ATTEMPTS):
        run_jobs()
    assert "stopped on an error" in page(owner, upload)
    assert not Job.objects.exists()
