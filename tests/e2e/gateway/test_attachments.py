"""Images and PDFs, judged by their content."""

import base64
import io

import pypdfium2
import pytest
from PIL import Image

from tests.support.gateway import bare_request, problem
from tests.support.workshop import last_request, script


def image(format, size=(64, 48)):
    file = io.BytesIO()
    Image.effect_noise(size, 50).save(file, format)
    return file.getvalue()


def pdf(pages):
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        document.new_page(595, 842)
    document.save(file)
    return file.getvalue()


def locked_pdf():
    keys = b"/O <%s> /U <%s>" % (b"ab" * 32, b"cd" * 32)
    head, _, tail = pdf(1).rpartition(b"/Root")
    return head + b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 %s >> /Root" % keys + tail


def upload(chat, data, name="scan.txt"):
    options = {"params": {"name": name}, "content": data, "headers": {"Content-Type": "text/plain"}}
    return chat.stack.request("POST", f"{chat.path}/attachments", token=chat.token, **options)


def test_images_and_a_pdf_reach_the_model_as_what_they_are_whatever_they_are_called(stack, chat):
    script(stack.model)
    files = {f"image/{format}": image(format) for format in ("jpeg", "png", "gif", "webp")}
    files["application/pdf"] = pdf(2)
    stored = [upload(chat, data, "C:\\fakepath\\学位\n证书.txt").json() for data in files.values()]
    assert [(each["mediaType"], each["name"]) for each in stored] == [(type, "学位 证书.txt") for type in files]
    chat.ask("", attachments=[each["attachmentId"] for each in stored])

    sources = [block["source"] for block in last_request(stack.model).messages[-1]["content"] if "source" in block]
    assert {each["media_type"]: base64.b64decode(each["data"]) for each in sources} == files
    assert chat.transcript()["messages"][0]["attachments"] == stored
    download = stack.request("GET", f"{chat.path}/attachments/{stored[1]['attachmentId']}", token=chat.token)
    assert (download.content, download.headers["content-type"]) == (files["image/png"], "image/png")
    assert download.headers["content-security-policy"] == "sandbox"


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (bytes, (422, "empty_file")),
        (lambda: b"<svg onload='alert(1)'/>", (415, "unsupported_file")),
        (lambda: image("bmp"), (415, "unsupported_file")),
        (lambda: b"--boundary\r\n\r\n" + pdf(1), (415, "unsupported_file")),
        (lambda: image("png")[:-500], (422, "damaged_file")),
        (lambda: image("jpeg")[:-500], (422, "damaged_file")),
        (lambda: b"%PDF-1.7 and nothing else", (422, "damaged_file")),
        (locked_pdf, (422, "encrypted_file")),
        (lambda: image("png", (8001, 1)), (413, "too_large")),
        (lambda: image("png") + bytes(7_500_000), (413, "too_large")),
        (lambda: pdf(41), (413, "too_large")),
    ],
)
def test_a_file_that_the_model_would_refuse_does_not_get_in(chat, make, expected):
    assert problem(upload(chat, make(), "photo.png")) == expected


def test_an_oversized_upload_is_refused_before_it_is_read(stack, chat):
    with bare_request(f"{stack.url}{chat.path}/attachments", "POST", chat.token, "Content-Length: 10000001") as sent:
        assert sent.recv(100).startswith(b"HTTP/1.1 413")


def test_a_message_may_name_only_its_own_conversations_files_and_no_more_than_a_model_can_read(stack, chat):
    ids, other = [upload(chat, pdf(pages)).json()["attachmentId"] for pages in (39, 40)], stack.chat("workshop")

    def send(chat, ids):
        body = {"content": "Look", "attachments": ids}
        return stack.request("POST", f"{chat.path}/messages", token=chat.token, json=body)

    assert problem(send(chat, ids)) == (413, "too_large")
    assert problem(send(other, ids[:1])) == (404, "unknown_attachment")
    for name in (ids[0], f"{ids[0]}.json"):
        response = stack.request("GET", f"{other.path}/attachments/{name}", token=other.token)
        assert problem(response) == (404, "unknown_attachment")
