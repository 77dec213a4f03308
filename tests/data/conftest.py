import pytest

from mvbench.data import load_dataset


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def load(tmp_path):
    """Write texts as a.csv, b.csv, ... in the working folder, and load them."""

    def write_and_load(*texts, **options):
        paths = [tmp_path / f"{name}.csv" for name, _ in zip("abcdef", texts)]
        for path, text in zip(paths, texts):
            path.write_bytes(text if isinstance(text, bytes) else text.encode("utf-8"))
        return load_dataset([path.name for path in paths], **options)

    return write_and_load
