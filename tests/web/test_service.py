import gzip
import http.client
import io
import json
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from click.testing import CliRunner

import fastem
from fastem.cli import main
from fastem.formats import WRITABLE
from fastem.formats.record_writer import to_record
from tests import browsing, toy

TEXT = "IL-4 inhibits phosphorylation of STAT1."


def test_concurrent_answers_are_the_librarys(client, model):
    texts = [document.text for document in toy.corpus("web", 32)] + ["😀\u2028" + TEXT, ""]
    expected = [to_record(model(fastem.Document("d", text))) for text in texts]
    bodies = [{"id": "d", "text": text} for text in texts]
    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(lambda body: client.post("/extract", json=body).json(), bodies)) == expected
    assert client.post("/extract", json=bodies).json() == expected
    assert expected[-2]["events"]


@pytest.mark.parametrize("entity", [[33, 38, "Protein"], {"start": 33, "end": 38, "type": "Protein"}])
def test_given_entities_and_types(client, entity):
    record = client.post("/extract?types=Phosphorylation", json={"text": TEXT, "entities": [entity]}).json()
    assert [entity["text"] for entity in record["entities"]] == ["STAT1"]
    assert [event["type"] for event in record["events"]] == ["Phosphorylation"]


@pytest.mark.parametrize("name", WRITABLE)
def test_every_format_is_what_the_library_writes(client, model, name, tmp_path):
    fastem.write([model(fastem.Document("1", TEXT))], out := tmp_path / "out", name)
    content = client.post(f"/extract?to={name}", json={"text": TEXT}).content
    if out.is_dir():
        archive = zipfile.ZipFile(io.BytesIO(content))
        assert {n: archive.read(n) for n in archive.namelist()} == {
            p.name: p.read_bytes() for p in out.iterdir()
        }
    else:
        assert content == out.read_bytes()


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/extract", "plain words", "must be JSON"),
        pytest.param("/extract", "[" * 100_000, "must be JSON", id="deep"),
        ("/extract", "{}", '"text"'),
        ("/extract", '[{"text": ""}, 5]', "record 2"),
        ("/extract", '{"text": "a", "entities": [[0, 9, "P"]]}', "outside the text"),
        ("/extract", '{"text": "a", "year": NaN}', "as JSON"),
        ("/extract?to=pdf", '{"text": "a"}', "choose from"),
        ("/extract?types=Dancing", '{"text": "a"}', "no event type"),
        ("/extract?to=brat", '{"id": "../up", "text": "a"}', "cannot name a file"),
        ("/extract?to=brat", '{"id": "\\ud800", "text": "a"}', "surrogate"),
        ("/extract?type=Binding", '{"text": "a"}', "type: this route has no such parameter"),
        ("/upload", "", "multipart"),
        ("/upload?encoding=a b", "", "encoding"),
    ],
)
def test_a_bad_request_is_told_why(client, path, body, cause):
    response = client.post(path, content=body)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_min_score_keeps_the_surer_events(client, model):
    text = f"{TEXT} TRAF2 binds CD40."
    events = model(text).events
    best = max(event.score for event in events)
    record = client.post("/extract", params={"min_score": best}, json={"text": text}).json()
    assert len(events) > len(record["events"]) == len(model(text, min_score=best).events)
    assert client.post("/extract?min_score=2", json={"text": text}).json()["detail"].startswith("min_score")


def test_uploads(client):
    files = {
        "../a.txt": TEXT.encode(),
        "a.a1": b"T7\tProtein 33 38\tSTAT1\n",
        "b.jsonl.gz": gzip.compress(json.dumps({"id": "packed", "text": TEXT}).encode()),
    }
    first, second = client.post("/upload", files=[("files", item) for item in files.items()]).json()
    assert (first["id"], first["entities"][0]["id"], second["id"]) == ("a", "T7", "packed")
    latin = client.post("/upload?encoding=latin-1", files={"files": ("c.txt", b"caf\xe9")})
    assert latin.json()[0]["text"] == "café"


def test_an_uploaded_spreadsheet_can_name_its_columns(client):
    files = {"files": ("sheet.dat", f"n,body\n7,{TEXT}\n")}
    assert "with ?text_column= " in client.post("/upload?from=csv", files=files).json()["detail"]
    (record,) = client.post("/upload?from=csv&text_column=body&id_column=n", files=files).json()
    assert (record["id"], record["text"]) == ("7", TEXT)


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": TEXT, "a.ann": "T1\tGene 0 4\tIL-4\n", "annotation.conf": "[entities]", ".DS_Store": "x"},
        {"test.in": f"S1 {TEXT}\n", "GENE.eval": "S1|0 3|IL-4\n"},
    ],
)
def test_a_whole_folder_can_be_uploaded(client, files):
    (record,) = client.post("/upload", files=[("files", item) for item in files.items()]).json()
    assert [(entity["type"], entity["text"]) for entity in record["entities"]] == [("Gene", "IL-4")]


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("c.txt", b"caf\xe9", 400, "c.txt: not utf-8 text; name its encoding with ?encoding="),
        ("c.pdf", b"%PDF", 400, "c.pdf: unknown format"),
        ("c.txt.gz", b"loose", 400, "cannot read 'c.txt.gz'"),
        pytest.param("c.txt.gz", gzip.compress(b" " * 400_000), 413, "the unpacked upload", id="packed"),
    ],
)
def test_a_bad_upload_is_told_why(client, name, content, status, cause):
    response = client.post("/upload", files={"files": (name, content)})
    assert response.status_code == status
    assert response.json()["detail"].startswith(cause)


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (("Content-Length", "999999999"), b""),
        (("Transfer-Encoding", "chunked"), b"fffff\r\n" + b" " * 300_001),
    ],
    ids=["stated", "chunked"],
)
def test_an_oversized_body_is_refused_before_its_end(address, header, start):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", "/extract")
    connection.putheader(*header)
    connection.endheaders(start)
    assert connection.getresponse().status == 413
    connection.close()


def test_other_hosts_and_origins(client, address):
    def post(**headers):
        return client.post("/extract", json={"text": ""}, headers=headers)

    hosts = ["other.test", "localhost.other.test", "[", "lab.test:80", "localhost:1", "[::1]:1"]
    assert [post(host=host).status_code for host in hosts] == [400, 400, 400, 200, 200, 200]
    assert [post(origin=o).status_code for o in ("https://other.test", "null", address)] == [403, 403, 200]
    assert post(origin="https://app.test").headers["access-control-allow-origin"] == "https://app.test"
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_the_schema(client, model):
    assert client.get("/schema").json()["event_types"] == model.info()["event_types"]


def test_long_requests_stall_neither_health_nor_short_ones(bundled):
    started, release = threading.Semaphore(0), threading.Event()

    class Held(fastem.Model):
        def pipe(self, texts, **options):
            if texts[0].id == "long":
                started.release()
                release.wait(60)
            return super().pipe(texts, **options)

    with browsing.running(Held(bundled.parts)) as url, httpx.Client(base_url=url, trust_env=False) as client:
        with ThreadPoolExecutor(3) as pool:
            body = {"id": "long", "text": " " * 300_000}
            held = [pool.submit(client.post, "/extract", json=body, timeout=60) for _ in range(3)]
            assert started.acquire(timeout=60) and started.acquire(timeout=60)
            assert client.get("/health").json() == {"status": "ok"}
            assert client.post("/extract", json={"text": TEXT}).status_code == 200
            release.set()
        assert [future.result().status_code for future in held] == [200] * 3


def test_the_command_serves_on_loopback():
    line = [sys.executable, "-m", "fastem", "serve", "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            assert httpx.get(url + "health", trust_env=False, timeout=60).status_code == 200
            again = CliRunner().invoke(main, ["serve", "--port", str(httpx.URL(url).port)])
            assert again.exit_code == 1 and "cannot listen" in again.output
        finally:
            server.terminate()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[serve]"' in CliRunner().invoke(main, ["serve"]).output
