from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from tests.support.work import run_jobs
from tickets.conversations.transcript import message_json, messages_after
from tickets.conversations.uploads import MAX_BYTES
from tickets.models import Attachment, Job, Trace

PDF = b"%PDF-1.4\n%%EOF\n"


def photo(kind="JPEG", name="photo.jpg"):
    """Taken sideways, by a camera that knows where it is."""
    exif, content = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "AT-HOME", ExifTags.GPS.GPSLatitude: (45.0, 31.0, 0.0)}
    Image.new("RGB", (40, 20), "red").save(content, kind, exif=exif, xmp=b"AT-HOME", comment=b"AT-HOME")
    assert b"AT-HOME" in content.getvalue()
    return SimpleUploadedFile(name, content.getvalue() + b"AT-HOME")


def blank_png(side):
    content = BytesIO()
    Image.new("1", (side, side)).save(content, "PNG")
    return content.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_photo_is_kept_upright_and_without_its_location(alice, kind):
    [file] = alice.upload(photo(kind)).json()["attachments"]
    content = alice.client.get(file["url"], headers=alice.headers).getvalue()
    assert b"AT-HOME" not in content
    assert not Image.open(BytesIO(content)).getexif()
    assert Image.open(BytesIO(content)).size == (file["width"], file["height"]) == (20, 40)


def test_type_comes_from_the_content_and_a_pdf_is_only_downloaded(alice):
    [file] = alice.upload(SimpleUploadedFile("receipt.html", PDF, "text/html")).json()["attachments"]
    response = alice.client.get(file["url"], headers=alice.headers)
    assert (response["Content-Type"], response.getvalue()) == ("application/pdf", PDF)
    assert response["Content-Disposition"] == 'attachment; filename="receipt.pdf"'
    assert "sandbox" in response["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "cannot be read"),
        (lambda: b"", "cannot be read"),
        (lambda: blank_png(500)[:70], "cannot be read"),
        (lambda: PDF + bytes(MAX_BYTES), "10 MB"),
        (lambda: blank_png(7100), "50 megapixels"),
    ],
)
def test_unfit_file_is_refused_with_the_reason(alice, content, why):
    response = alice.upload(SimpleUploadedFile("photo.png", content(), "image/png"))
    assert response.status_code == 422
    assert why in response.json()["detail"]
    assert not Attachment.objects.exists()


def test_file_is_served_only_to_its_customer_and_to_staff(alice, visitor, new_browser, shop, client):
    url, bob = alice.upload(photo()).json()["attachments"][0]["url"], new_browser()
    bob.sign_in(shop.bob)
    for other in (bob, visitor, new_browser()):
        assert other.client.get(url, headers=other.headers).status_code == 404
    client.force_login(shop.agent)
    assert client.get(url).status_code == 200
    shop.agent.is_active = False
    shop.agent.save()
    assert client.get(url).status_code == 404


def test_sending_a_file_again_stores_it_once(alice):
    assert alice.upload(photo(), "same").json() == alice.upload(photo(), "same").json()
    assert Attachment.objects.count() == 1


def test_assistant_acknowledges_a_file_and_never_reads_its_name_as_a_request(alice):
    alice.upload(photo(name="cancel my order.jpg"))
    assert not Job.objects.exists()
    assert "our team will see" in messages_after(alice.id, 1)[0].text
    said = alice.say("I want a person").json()
    run_jobs()
    assert [trace.seq for trace in Trace.objects.all()] == [said["seq"]]


def test_messages_with_files_are_read_in_one_query(alice, django_assert_num_queries):
    for _ in range(3):
        alice.upload(photo())
    with django_assert_num_queries(1):
        assert sum(len(message_json(message)["attachments"]) for message in messages_after(alice.id, 0)) == 3
