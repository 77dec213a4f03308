"""Named datasets, generators and downloads. Every server here is on loopback."""

import dataclasses
import hashlib
import socket
import subprocess
import sys
import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat

from mvbench.data import Entry, catalog, fetch, load_dataset, locate
from mvbench.data.catalogued import download
from mvbench.errors import DatasetUnavailable, InputError
from tests.support import benchmark


@pytest.mark.parametrize("name", catalog())
@pytest.mark.slow
def test_the_catalog_describes_what_is_loaded(name):
    item = catalog()[name]
    if item.needs_download and not locate(name):
        pytest.skip(f"{item.file} is not under MVBENCH_DATA")
    data = load_dataset(name)
    assert [X.shape for X in data.views] == [(item.samples, d) for d in item.dims]
    assert (data.n_clusters, data.title, data.variant) == (item.classes, item.title, item.variant)
    assert len(data.view_names) == len(data.feature_names) == len(item.dims)


def test_the_embedded_digits_are_the_rounded_originals():
    original, embedded = benchmark("HW.mat"), load_dataset("hw")
    assert_array_equal(embedded.labels, original.labels)
    for found, expected in zip(embedded.views, original.views, strict=True):
        assert_allclose(found, expected, rtol=6e-5, atol=1e-6)


def test_embedded_names_ignore_the_data_folder(tmp_path):
    (tmp_path / "UCI-digit.mat").write_bytes(b"something else")
    assert (
        load_dataset("UCI_Digit", data_dir=tmp_path).checksum
        == load_dataset("hw", views="fac,fou,kar").checksum
    )


def test_bad_names_and_options():
    with pytest.raises(InputError, match="did you mean 'msrc-v1'"):
        load_dataset("msrcv")
    with pytest.raises(InputError, match="--orientation is for your own files"):
        load_dataset("iris", orientation="columns")
    with pytest.raises(InputError, match="--labels is for your own files"):
        load_dataset("iris", labels=np.arange(150) % 2)


def test_listing_the_catalog_imports_no_numerics():
    code = "import sys, mvbench.data as d; d.catalog(); d.locate('orl'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("name", "last", "sizes"),
    [
        ("square", (27.1114, 29.3206), [44, 169, 49]),
        ("gauss-2", (1.4344, 0.0510), [0, 150, 150]),
        ("gauss-3", (1.6042, 1.8748), [0, 100, 150, 100]),
    ],
)
def test_generators(name, last, sizes):
    data = load_dataset(name)
    assert_allclose(data.views[0][-1], last, atol=5e-5)
    assert np.bincount(data.labels + 1).tolist() == sizes
    assert (data.scored is None) if name != "square" else (data.scored == (data.labels >= 0)).all()
    assert_allclose(
        [data.views[0][data.labels == k].mean(axis=0) for k in range(len(sizes) - 1)], data.centers, atol=0.3
    )
    assert load_dataset(name, draw=1).checksum == load_dataset(name, draw=1).checksum != data.checksum
    assert sum(int(row["size"]) for row in catalog()[name].parameters) == data.n_samples


def mat_file(path, n=12, seed=0):
    rng = np.random.default_rng(seed)
    savemat(path, {"X1": rng.normal(size=(n, 3)), "X2": rng.normal(size=(n, 2)), "Y": np.arange(n) % 2})
    return path.read_bytes()


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serve a dataset called "toy". Calling it with paths such as "missing" sets its URLs."""
    content, requests = mat_file(tmp_path / "source.mat"), []

    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(path := self.path[1:])
            if path == "flaky":
                path = "truncated" if requests.count(path) == 1 else "good"
            if path == "slow":
                return finished.wait()
            if path.startswith("wait-"):
                if requests.count(path) == 1:
                    self.send_response(429)
                    self.send_header(
                        "Retry-After", formatdate(0, usegmt=True) if path == "wait-date" else path[5:]
                    )
                    return self.end_headers()
                path = "good"
            if path in ("missing", "busy"):
                return self.send_error(404 if path == "missing" else 503)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"good": content, "truncated": content[:100], "corrupt": content[::-1]}[path])

        def log_message(self, *args):
            pass

    toy = Entry(
        name="toy",
        title="Toy",
        variant="original",
        samples=12,
        classes=2,
        dims=(3, 2),
        credit="",
        file="Toy.mat",
    )
    checksums = {
        "sha256": hashlib.sha256(content).hexdigest(),
        "git-blob": hashlib.sha1(f"blob {len(content)}\0".encode("ascii") + content).hexdigest(),
    }
    monkeypatch.setenv("MVBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MVBENCH_DATA", str(tmp_path / "own"))
    monkeypatch.setattr(download, "PAUSE", 0)
    (tmp_path / "own").mkdir()

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        socket.socket() as dead,
        socket.socket() as silent,
    ):
        dead.bind(("127.0.0.1", 0))
        silent.bind(("127.0.0.1", 0))
        silent.listen()
        ports = {"dead": dead.getsockname()[1], "silent": silent.getsockname()[1]}

        def offer(*paths, kind="sha256", scheme="http"):
            urls = tuple(
                f"{scheme}://127.0.0.1:{ports.get(path, server.server_port)}/{path}" for path in paths
            )
            item = dataclasses.replace(toy, urls=urls, checksum=f"{kind}:{checksums[kind]}")
            monkeypatch.setitem(catalog(), "toy", item)
            return requests

        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield offer
        finished.set()
        server.shutdown()


@pytest.mark.parametrize("kind", ["sha256", "git-blob"])
def test_a_download_goes_to_the_cache_once(mirror, tmp_path, kind):
    requests = mirror("good", kind=kind)
    assert locate("toy") is None
    assert load_dataset("toy").variant == "original"
    assert fetch("toy") == tmp_path / "cache" / "Toy.mat"
    assert requests == ["good"]
    assert not list((tmp_path / "own").iterdir())


@pytest.mark.parametrize(
    "paths", [(bad, "good") for bad in ("dead", "missing", "truncated", "corrupt")] + [("flaky",)]
)
def test_mirrors_and_retries(mirror, tmp_path, paths):
    mirror(*paths)
    assert fetch("toy").read_bytes() == (tmp_path / "source.mat").read_bytes()


def test_a_failure_says_what_to_do_and_leaves_nothing(mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", (5, 0.2))
    requests = mirror("dead", "silent", "missing", "busy", "truncated", "corrupt")
    with pytest.raises(DatasetUnavailable) as caught:
        load_dataset("toy")
    causes = [
        "dead (no connection)",
        "silent (timed out)",
        "(HTTP 404)",
        "(broken off)",
        "(wrong checksum)",
    ]
    for part in (*causes, *catalog()["toy"].urls, str(tmp_path / "own" / "Toy.mat"), "quickstart"):
        assert part in str(caught.value)
    assert (requests.count("missing"), requests.count("busy")) == (1, download.ATTEMPTS)
    assert not list((tmp_path / "cache").iterdir())


def test_a_slow_reply_does_not_rule_out_the_other_mirrors_on_its_host(mirror, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", (5, 0.3))
    requests = mirror("slow", "good")
    assert fetch("toy").exists()
    assert requests[:2] == ["slow", "good"]


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("date", 0), ("soon", 0)])
def test_retry_after_is_honoured(mirror, monkeypatch, header, seconds):
    waits = []
    monkeypatch.setattr(download.time, "sleep", waits.append)
    mirror(f"wait-{header}")
    assert fetch("toy").exists()
    assert sum(waits) == seconds


def test_a_longer_wait_than_the_bound_is_reported_and_not_made(mirror, monkeypatch):
    waits = []
    monkeypatch.setattr(download.time, "sleep", waits.append)
    requests = mirror("wait-600")
    with pytest.raises(DatasetUnavailable, match="HTTP 429; try again in 600 s"):
        fetch("toy")
    assert (sum(waits), len(requests)) == (0, 1)


def test_tls_and_proxy_errors_are_named(mirror, monkeypatch):
    mirror("good", scheme="https")
    with pytest.raises(DatasetUnavailable, match=r"\(TLS error"):
        fetch("toy")
    mirror("dead")
    monkeypatch.setenv("http_proxy", catalog()["toy"].urls[0])
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    mirror("good")
    with pytest.raises(DatasetUnavailable, match=r"\(the proxy"):
        fetch("toy")


def test_another_copy_is_kept_and_named(mirror, tmp_path):
    requests, own = mirror("good"), tmp_path / "own" / "toy.mat"
    content = mat_file(own, seed=1)
    data = load_dataset("toy")
    assert "not the catalogued file" in data.variant
    assert "not its checksum" in data.notes[0]
    assert (own.read_bytes(), requests) == (content, [])
    mat_file(own, n=14)
    with pytest.raises(InputError, match="it has 14 samples"):
        load_dataset("toy")
