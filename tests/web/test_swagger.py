import gzip
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.web import swagger
from tests.support.api import ok

TYPES = {
    "/openapi.json": "application/json",
    "/docs": "text/html",
    "/docs/swagger-ui-bundle.js": "text/javascript",
    "/docs/swagger-ui.css": "text/css",
    "/docs/favicon-32x32.png": "image/png",
}


@pytest.fixture
def site(start_api, sqlite_url):
    return start_api(sqlite_url)


def test_each_file_is_gzipped_when_asked_and_sent_only_if_it_is_new(site):
    tags = set()
    for path, media_type in TYPES.items():
        plain, packed = (
            site.get(path, headers={"Accept-Encoding": each}) for each in ("identity", "gzip")
        )
        assert "content-encoding" not in plain.headers
        assert (packed.headers["content-encoding"], packed.content) == ("gzip", plain.content)
        assert packed.num_bytes_downloaded < len(plain.content) / 2 or media_type == "image/png"
        for reply in (plain, packed):
            assert reply.headers["content-type"].partition(";")[0] == media_type
            assert reply.headers["vary"] == "Accept-Encoding"
        tag = packed.headers["etag"]
        for known in (tag, tag.removeprefix("W/"), f'"older", {tag}', "*"):
            reply = site.get(path, headers={"If-None-Match": known})
            assert (reply.status_code, reply.content, reply.headers["etag"]) == (304, b"", tag)
            assert reply.headers["vary"] == "Accept-Encoding"
        assert site.get(path, headers={"If-None-Match": '"older"'}).content == plain.content
        tags.add(tag)
    assert len(tags) == len(TYPES)


def test_gzip_is_sent_only_to_a_client_that_takes_it(site):
    def is_gzipped(accepted):
        return (
            "content-encoding" in site.get("/docs", headers={"Accept-Encoding": accepted}).headers
        )

    taking = ["gzip, deflate, br", "br,GZIP", "br;q=0, gzip ; q=0.001", "gzip;q=1.0, *;q=0"]
    others = ["", "br", "gzip;q=0", "gzip; Q=0.000, br;q=1", "*, gzip;q=0", "not-gzip", "gzip;q="]
    assert [each for each in taking + others if is_gzipped(each)] == taking


def test_a_file_is_compressed_once_while_other_requests_go_on(site, monkeypatch):
    started, may_end, calls = threading.Event(), threading.Event(), []
    real = gzip.compress

    def compress(data):
        calls.append(data)
        started.set()
        assert may_end.wait(30)
        return real(data)

    monkeypatch.setattr(swagger.gzip, "compress", compress)
    with ThreadPoolExecutor(4) as clients:
        waiting = [clients.submit(site.get, "/docs") for _ in range(4)]
        assert started.wait(30)
        ok(site.get("/health"))
        may_end.set()
    replies = [each.result() for each in waiting] + [site.get("/docs")]
    assert [reply.content for reply in replies] == calls * 5
