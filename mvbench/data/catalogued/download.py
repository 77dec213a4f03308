"""Find the file of a catalogued dataset on disk, or download it into the cache."""

import hashlib
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from mvbench.data.catalogued.entries import Entry, entry
from mvbench.errors import DatasetUnavailable, InputError, fold
from mvbench.machine import bundled

TIMEOUT = (3.0, 10.0)
"""Seconds to wait for a connection, and then for the next bytes."""
ATTEMPTS = 3
PAUSE = 0.5
LONGEST_WAIT = 60.0
"""Seconds that one download waits in all for servers that answer with Retry-After."""

Folder = str | os.PathLike[str] | None


class _Failure(NamedTuple):
    cause: str
    may_pass: bool = False
    retry_after: float = 0.0


def data_folder(data_dir: Folder) -> Path | None:
    """Return the user's own folder of datasets, which is only ever read."""
    if data_dir and not Path(data_dir).expanduser().is_dir():
        raise InputError(f"--data-dir {data_dir}: there is no such folder")
    folder = data_dir or os.environ.get("MVBENCH_DATA")
    return Path(folder).expanduser() if folder else None


def cache_folder() -> Path:
    """Return the folder that downloads go to."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("MVBENCH_CACHE") or user_cache_path("mvbench", appauthor=False)).expanduser()


def is_catalogued(path: Path, item: Entry) -> bool:
    """Tell whether a file is, byte for byte, the one that the catalog lists."""
    kind, expected = item.checksum.split(":")
    digest = hashlib.sha256() if kind == "sha256" else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == expected


def locate(name: str, data_dir: Folder = None) -> Path | None:
    """Return the file of a catalogued dataset, or None if it is not on disk or, being generated, has none."""
    item = entry(name)
    if not item.needs_download:
        return bundled("datasets") / item.file if item.file else None
    own = data_folder(data_dir)
    for folder in [*([own, own / "uci"] if own else []), cache_folder()]:
        found = [path for path in folder.glob("*") if fold(path.name) == fold(item.file) and path.is_file()]
        if found:
            return min(found, key=lambda path: (path.name != item.file, path))
    return None


def fetch(name: str, data_dir: Folder = None) -> Path:
    """Return the file of a catalogued dataset, downloaded if need be, or raise `DatasetUnavailable`."""
    item = entry(name)
    if not item.file:
        raise InputError(f"{item.name} has no file to fetch: it comes with the installation")
    return locate(name, data_dir) or _download(item, data_folder(data_dir))


def _download(item: Entry, own: Path | None) -> Path:
    """Try each mirror in turn, and again those whose failure may pass."""
    target = cache_folder() / item.file
    queue = [(url, 0) for url in item.urls]
    causes: dict[str, str] = {}
    patience, wait = LONGEST_WAIT, 0.0
    while queue:
        url, attempt = queue.pop(0)
        if wait:
            print(f"{item.file}: the server is busy, and asks to wait {wait:.0f} s", file=sys.stderr)
        time.sleep(max(wait, PAUSE * attempt))
        if (failure := _try(url, item, target)) is None:
            return target
        causes[url], wait = failure.cause, failure.retry_after
        if wait > patience:
            causes[url], wait = f"{failure.cause}; try again in {wait:.0f} s", 0.0
        elif failure.may_pass and attempt + 1 < ATTEMPTS:
            queue.append((url, attempt + 1))
        patience -= wait
    tried = "".join(f"\n  {url} ({cause})" for url, cause in causes.items())
    raise DatasetUnavailable(
        f"{item.name} is not on this machine and could not be downloaded from{tried}\n"
        f"Get the file another way and save it as {(own or target.parent) / item.file}, or under that name in a "
        "folder given by --data-dir or MVBENCH_DATA. The configs quickstart and table7 need no download."
    )


def _try(url: str, item: Entry, target: Path) -> _Failure | None:
    """Try one URL, and return what went wrong, if anything."""
    import requests
    from requests import exceptions
    from urllib3.exceptions import MaxRetryError

    try:
        with requests.get(url, stream=True, timeout=TIMEOUT) as response:
            return _save(response, item, target) if response.ok else _refusal(response)
    except exceptions.ProxyError:
        return _Failure("the proxy cannot be reached, or refuses; check HTTPS_PROXY")
    except exceptions.SSLError:
        return _Failure("TLS error; if your network has its own certificates, set REQUESTS_CA_BUNDLE")
    except exceptions.RequestException as error:
        if any(isinstance(cause, MaxRetryError) for cause in error.args):
            return _Failure("no connection")
        return _Failure("timed out" if isinstance(error, exceptions.Timeout) else "broken off", may_pass=True)
    except OSError as error:
        return _Failure(f"cannot write to {target.parent}: {error.strerror or error}; set MVBENCH_CACHE")


def _refusal(response: Any) -> _Failure:
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        wait = 0.0
    status = response.status_code
    return _Failure(f"HTTP {status}", status == 429 or status >= 500, wait)


def _save(response: Any, item: Entry, target: Path) -> _Failure | None:
    """Download a reply, and move it into place in one step only if its checksum is right."""
    from tqdm import tqdm

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial, size = Path(scratch) / item.file, response.raw.length_remaining
        bar = tqdm(desc=item.file, total=size, unit="B", unit_scale=True, leave=False, disable=None)
        with bar, partial.open("wb") as file:
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))
        if not is_catalogued(partial, item):
            return _Failure("wrong checksum", may_pass=True)
        partial.replace(target)
    return None
