"""Methods in MATLAB and R, run by Octave and Rscript."""

import contextlib
import io
import os
import pickle
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from mvbench.errors import InputError
from mvbench.experiment.execute.bundling import Bundler
from mvbench.experiment.execute.messages import Bundle, Data
from mvbench.experiment.execute.tasks import Task
from mvbench.experiment.execute.worker import Worker
from mvbench.experiment.plan.tuned import used_by_search
from mvbench.experiment.usage.state import Current
from mvbench.numerics.views import Views
from mvbench.plugins import adapter, attributes, signature
from mvbench.plugins.loading import load
from mvbench.plugins.reference import locate

ODD = 'it\'s "é" $x; 1%d'
VIEWS = [np.arange(36.0).reshape(12, 3), sparse.csr_array(np.diag(np.arange(1.0, 13)))]
HALVES = [0] * 6 + [1] * 6
M_HALVES, R_HALVES = "y = 1 + ((1:12) > 6);", "y <- 1 + (1:12 > 6);"


def needs(*programs):
    absent = [name for name in programs if not shutil.which(name)]
    skip = pytest.mark.skipif(bool(absent) or os.name != "posix", reason=f"it needs POSIX and {programs}")
    return lambda test: pytest.mark.slow(skip(test))


@pytest.fixture(autouse=True, scope="module")
def _without_matlab():
    others = [entry for entry in os.get_exec_path() if not shutil.which("matlab", path=entry)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.pathsep.join(others))
        yield


@pytest.fixture(scope="module")
def worker(_without_matlab):
    with contextlib.closing(Worker()) as started:
        yield started


@pytest.fixture
def home(tmp_path):
    (tmp_path / ODD).mkdir()
    return tmp_path / ODD


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def method(folder, text, watch=()):
    """Write a MATLAB function, or an R one if it has an arrow."""
    is_r = "<-" in str(text)
    write(folder, {"f.R" if is_r else "f.m": text})
    return locate("f.R:f" if is_r else "f.m", folder, watch)


def fit(folder, text, views=VIEWS, seed=7, /, **params):
    params = {"n_clusters": 2, "scaling": "none", "random_state": seed} | params
    model = adapter.build(load(method(folder, text)), params, "f").fit(views)
    return model, attributes.read(model, attributes.OPTIONAL, 12)


def in_worker(worker, ref, seed=0, timeout=None, bundle=None, **params):
    task = Task(ref, {"n_clusters": 2, **params}, (seed,), timeout)
    data = Data("views", lambda: pickle.dumps((VIEWS, None)))
    answer = worker.call(task.request(remote=True), data, bundle or Bundle())  # with none, it uses this disk
    return answer, task.records(answer)[0]


def changes_after_edit(file, used, ref):
    """Return what a run finds changed while a file is edited or new."""
    before = file.read_bytes() if file.exists() else None
    write(file.parent, {file.name: (before or b"") + b"\n1\n"})
    try:
        return Current().changes(used, ref)
    finally:
        file.unlink() if before is None else file.write_bytes(before)


# What is read from the text


@pytest.mark.parametrize(
    ("text", "names", "incomplete"),
    [
        ("function y = f(X, k)", [], False),
        (
            "%{\nfunction no(a)\n%}\n% c...\nfunction [y, S] = other(X, ... (views)\n k, lambda, seed)",
            ["lambda"],
            False,
        ),
        (b"\xef\xbb\xbf% caf\xe9\r\nfunction y=f(X,k,present,params)\r\n", ["**"], True),
        ("function y = f(X, k, p, q)\ny = p.alpha .* q.^2;", ["q", "**"], False),
        ("function y = f(X, k, p)\ny = solver(X, k, p);", ["**"], False),
        ("function y = f(X, k, p)\ny = solver(X, k, 2 * p);", ["p"], False),
        ("f <- function(X, k, rank = 2) solver(X, k, rank)", ["rank"], False),
        ("function varargout = f(varargin)", ["**"], False),
        ("f <- function(X, k, iter.max = c(1, 2)[1], s = ',)', # a, b\n present) 1", ["iter.max", "s"], True),
        ("g <- function() { f <- function(a, b, c) 1 }\nf = \\(X, k, ...) 1", ["**"], False),
        ("f <- compiler::cmpfun(g)", ["**"], False),
    ],
)
def test_the_header_gives_the_parameters(tmp_path, text, names, incomplete):
    found = signature.describe(method(tmp_path, text))
    assert [name for name in found.names if name not in ("n_clusters", "scaling")] == names
    assert (found.info.incomplete, found.ignores, found.required) == (incomplete, (), ())
    with pytest.raises(InputError, match="seed is not a setting"):
        found.check({"seed": 1})


def test_comments_declare_what_attributes_do_in_python(tmp_path):
    lines = ["seeded = false", 'scaling = "zscore"', "grid = {lambda = [1e-3, 1]}", "dense_arrays = 3"]
    found = signature.describe(
        method(tmp_path, "\n% mvbench: ".join(["function y = f(X, k, lambda)", *lines]))
    )
    assert (found.info.seeded, found.info.grid, found.info.dense_arrays) == (False, {"lambda": [1e-3, 1]}, 3)
    assert found.defaults == {"scaling": "zscore"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("f.m", "clear; y = 1;\nfunction y = g(X)", "f.m is not a function"),
        ("f.m", "function f(X, k)", "must take the views and return the labels"),
        ("f.m", "function y = f(X)\n% mvbench: seedd = false", "did you mean 'seeded'"),
        ("f.m", "function y = f(X)\n% mvbench: scaling = none", "cannot read 'mvbench: scaling = none'"),
        ("my-f.m", "", "MATLAB cannot call my-f.m"),
        ("f.m:g", "", "only the first function"),
        ("f.R", "", "as in f.R:my_method"),
        ("f.R:fuze", "fuse <- function(X, k) 1", "did you mean 'fuse'"),
    ],
)
def test_a_file_that_cannot_be_called_is_refused_with_the_cause(tmp_path, name, text, message):
    write(tmp_path, {name.partition(":")[0]: text})
    with pytest.raises(InputError, match=message):
        signature.describe(locate(name, tmp_path))


# One fit

PARAMS = {"n": 3, "text": ODD + "'); error('pasted", "row": [1, 2.5], "rows": [[1, 2], [3, 4]], "on": True}
PARAMS |= {"words": ["a", "b"], "none": None, "inner": {"a": 1}, "lambda": 0.1}
M_ECHO = """
function [labels, unused, info, unset] = other(X, k, alpha, lambda, params, seed, present)
% mvbench: accepts_sparse = true
info.history.random = [rand, randn, randg(1)];
assert(isa(params.n, 'double') && isequal(params.row, [1 2.5]) && isequal(params.rows, [1 2; 3 4]));
assert(islogical(params.on) && isequal(params.words, {'a', 'b'}) && isempty(params.none) && isempty(alpha));
assert(islogical(present) && ~issparse(X{1}) && issparse(X{2}) && exist('k', 'var') && ~exist('nothing'));
info.history.numbers = [k, seed, params.seed, lambda, params.inner.a, sum(present)];
info.history.text = double(params.text)';
info.embedding_ = X{1}; info.affinity = circshift(X{2}, 1); info.view_weights = [0.25, 0.75]; info.own = @sin;
unused = {}; clc; close all; pause; fclose all; cd(tempdir); rng(0);
labels = helper();
"""
R_ECHO = """
rm(list = ls()); c <- unlist <- NULL; source(file.path(dirname(sys.frame(1)$ofile), "lib", "helper.R"))
f <- function(X, k, present, alpha = "default", lambda, params, seed) {
  random <- runif(3)
  stopifnot(identical(params$row, base::c(1, 2.5)), params$rows[1, 2] == 2, isTRUE(params$on), is.null(params$none))
  stopifnot(identical(params$words, base::c("a", "b")), is.logical(present), alpha == "default")
  numbers <- base::c(k, seed, params$seed, lambda, params$inner$a, colSums(present))
  setwd(tempdir()); plot(1:3); readline("go on?")
  list(labels = helper(), embedding_ = X[[1]], affinity = X[[2]][base::c(12, 1:11), ],
       view_weights = base::c(0.25, 0.75),
       history = list(random = random, numbers = numbers, text = as.integer(charToRaw(params$text))), own = sin)
}
"""


@needs("octave", "Rscript")
@pytest.mark.parametrize("text", [M_ECHO, R_ECHO], ids=["m", "R"])
def test_values_reach_the_function_and_come_back(home, text):
    write(home, {"helper.m": f"function y = helper()\nclear all; {M_HALVES}"})
    write(home, {"lib/helper.R": "helper <- function() factor(rep(base::c('a', 'b'), each = 6))"})
    present = np.ones((12, 2), dtype=bool)
    present[0, 0] = False
    views = Views.of([VIEWS[0] * present[:, :1], VIEWS[1]], present)
    (model, found), again, other = (fit(home, text, views, seed, **PARAMS) for seed in (7, 7, 2**32 - 1))
    assert model.labels_.tolist() == HALVES
    assert found["history_"]["numbers"].tolist() == [2, 7, 7, 0.1, 1, 11, 12]
    assert bytes(found["history_"]["text"].astype(np.uint8)).decode() == PARAMS["text"]
    assert np.array_equal(found["embedding_"], views[0]) and found["view_weights_"].tolist() == [0.25, 0.75]
    assert np.array_equal(
        sparse.csr_array(found["affinity_"]).toarray(), np.roll(VIEWS[1].toarray(), 1, axis=0)
    )
    assert np.array_equal(found["history_"]["random"], again[1]["history_"]["random"])
    assert not np.isin(found["history_"]["random"], other[1]["history_"]["random"]).any()
    assert {file.name for file in home.iterdir()} <= {"f.m", "f.R", "helper.m", "lib"}


@needs("octave", "Rscript")
@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbf% caf\xe9\r\nfunction y = f(X, k)\r\ny = int8(X{1}(:, 1) > 15);\r\n",
        "function [S, labels] = f(X, k, varargin)\nS = 1; labels = cellstr(num2str(X{1}(:, 1) > 15));",
        b"\xef\xbb\xbff <- function(X, k) X[[1]][, 1] > 15\r\n",
        b"# caf\xe9\nf <- function(X, k) list(cluster = ifelse(X[[1]][, 1] > 15, 'b', 'a'))",
    ],
)
def test_one_view_with_other_labels_and_encodings(tmp_path, text):
    assert fit(tmp_path, text, VIEWS[:1])[0].labels_.tolist() == HALVES


@needs("octave")
def test_a_bad_attribute_costs_only_itself(tmp_path):
    with pytest.warns(UserWarning, match="history_ is not shown: .* class cell"):
        model, found = fit(tmp_path, f"function [y, history] = f(X, k)\nhistory = {{}}; {M_HALVES}")
    assert model.labels_.tolist() == HALVES and not found


@needs("octave", "Rscript")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "function y = f(X, k)\ndisp(1:2000); disp('last words');\nerror(['a' 10 'b']);",
            r"last words.*line 3.*\na b$",
        ),
        ("function y = f(X, k)\ny = (1;", r"parse error near line 2[^\n]*$"),
        ("function y = f(X, k)\ny = input('k? ');", r"k\? .*user-input failed!$"),
        ("function y = f(X, k)\nkeyboard", "nobody can type"),
        ("function y = f(X, k)\ndisp('bye'); exit(0)", "bye\nOctave ended with status 0 before"),
        ("function y = f(X, k)\ndisp('columns'); y = X{1}(1, :);", "columns\n.*each of 12 samples"),
        (
            "g <- function() stop('é')\nf <- function(X, k) { print('last words'); g() }",
            r"last words.*in g\(\).*\né$",
        ),
        ("f <- function(X, k) 1 +* 2", r"f.R:1:24[^\n]*$"),
        ("f <- function(X, k) c(NA, 1:11)", "NaN"),
    ],
)
def test_a_failure_has_the_output_and_ends_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError) as raised, contextlib.redirect_stderr(io.StringIO()):
        fit(tmp_path, text)
    assert re.search(message, str(raised.value), re.S) and len(str(raised.value)) < 9000


@needs("octave", "Rscript")
@pytest.mark.parametrize(
    "text", ["function y = f(X, k)\ny = zeros(1e8);", "f <- function(X, k) numeric(1e15)"]
)
def test_a_lack_of_memory_is_told_from_an_error(tmp_path, text):
    with pytest.raises(MemoryError):
        fit(tmp_path, text)


# What a run used

M_USER = f"""
function y = f(X, k, params)
addpath(genpath([pwd '/lib'])); addpath(['..' filesep 'common']); far(); rmpath(['..' filesep 'common']);
load weights; t = dlmread(['data/t' '1.csv']); u = fileread(['data/u' '1.txt']);
if exist(['later' '.mat'], 'file'), error('unexpected'); end
if false, readmatrix('data/spelt.csv'); end
{M_HALVES} y = y * helper() * weights * t;
save(sprintf('out%d.mat', params.seed), 'y'); load(sprintf('out%d.mat', params.seed));
log = fopen('log.txt', 'a'); fprintf(log, 'once more'); fclose(log); fileread('log.txt');
"""
M_FILES = {
    "lib/deep/helper.m": "function y = helper()\ny = 1;",
    "../common/far.m": "function far()",
    "lib/weights.mat": "# name: weights\n# type: scalar\n2\n",
    "data/t1.csv": "1",
    "data/u1.txt": "1",
}
R_USER = f"""
source("../common/far.R"); library(splines)
f <- function(X, k, params) {{
  for (file in list.files("lib", full.names = TRUE)) source(file)
  stopifnot(!file.exists("later.mat")); {R_HALVES}
  saveRDS(y, paste0("out", params$seed, ".mat")); readRDS(paste0("out", params$seed, ".mat"))
  log <- file("log.txt"); writeLines(format(params$seed), log); close(log)
  y * helper() * far * scan("data/t1.csv")
}}
"""
R_FILES = {"lib/helper.R": "helper <- function() 1", "../common/far.R": "far <- 1", "data/t1.csv": "1"}


@needs("octave", "Rscript")
@pytest.mark.parametrize(
    ("text", "files", "others"),
    [
        (
            M_USER,
            M_FILES,
            ["f.m", "sibling.m", "a.mexa64", "data/spelt.csv", "../common/new.m", "lib/new/new.m"],
        ),
        (R_USER, R_FILES, ["f.R", "sibling.R", "lib/new.R"]),
    ],
    ids=["m", "R"],
)
def test_a_run_depends_on_what_it_could_have_used_and_on_nothing_that_it_wrote(
    worker, home, text, files, others
):
    unrelated = [
        "exp.yaml",
        "notes.txt",
        "data/other.mat",
        "results/table.md",
        "log.txt",
        "out0.mat",
        "out1.mat",
    ]
    present = [name for name in others if "new" not in name]
    write(home, dict.fromkeys([*present, "named.bin", "watched.bin", *unrelated], "") | files)
    ref = method(home, text, ["watched.*"])
    first, second = (in_worker(worker, ref, seed, file="named.bin")[1] for seed in (0, 1))
    assert first.status == "ok", first.error
    assert first.used == second.used and Current().changes(first.used, ref) == []
    for name in [*files, *others, "named.bin", "watched.bin"]:
        assert changes_after_edit(home / name, used_by_search([first]), ref), name
    assert changes_after_edit(home / "later.mat", first.used, ref)
    assert [name for name in unrelated if changes_after_edit(home / name, first.used, ref)] == []
    assert any("splines" in key for key in first.used) == (text == R_USER)

    moved = shutil.copytree(home.parent, home.parent.with_name(home.parent.name + "-moved")) / ODD
    assert Current().changes(first.used, locate(ref.name, moved)) == []


@needs("octave", "Rscript")
@pytest.mark.parametrize(("text", "files"), [(M_USER, M_FILES), (R_USER, R_FILES)], ids=["m", "R"])
def test_a_node_without_the_files_is_sent_them(worker, home, text, files):
    write(home, files | {"data/large.mat": ""})
    ref, bundler = method(home, text), Bundler(Current())
    bundler.bundle = Bundle({str(home / ref.module): text.encode(), str(home / "not on this disk"): b""})
    for _ in range(8):
        answer, record = in_worker(worker, ref, bundle=(sent := bundler.bundle))
        if bundler.complete(answer, ref, sent):
            break
    assert answer.mirrored and record.status == "ok", record.error
    assert Current().changes(record.used, ref) == []
    assert str(home / "data/large.mat") not in sent.files and not (home / "log.txt").exists()


@needs("octave")
def test_a_run_that_times_out_leaves_nothing_and_knows_what_it_read(worker, home):
    write(home, {"w.txt": "1"})
    body = "load w.txt; out = fopen('where', 'w'); fputs(out, tempdir); fclose(out); pause(600);"
    ref = method(home, f"function y = f(X, k)\n{body}")
    for timeout in (0.5, 3, 20):  # on a busy machine, Octave may not have started by then
        if (
            "file:w.txt" in (record := in_worker(worker, ref, timeout=timeout)[1]).used
            and (home / "where").exists()
        ):
            break
    assert record.status == "timed out" and changes_after_edit(home / "w.txt", record.used, ref)
    assert not Path((home / "where").read_text()).exists()


@needs("octave")
def test_matlab_is_preferred_and_its_version_counts(worker, home, monkeypatch):
    ref = method(home, f"function y = f(X, k)\n{M_HALVES}")
    by_octave = in_worker(worker, ref)[1]
    root = home / "MATLAB"
    script = f"""#!{sys.executable} -S
import os, sys
print(*sys.argv[1:], sep="\\n", file=open("arguments", "w"), flush=True)
os.execvp("octave", ["octave", "--no-window-system", "--no-history", "--eval", sys.argv[-1]])
"""
    write(
        root, {"bin/matlab": script, "VersionInfo.xml": "<?xml version='1.0'?><version>9.14.0.22</version>"}
    )
    (root / "bin/matlab").chmod(0o700)
    monkeypatch.setenv("PATH", str(root / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # as in a worker
    assert Current().changes(by_octave.used, ref) == ["MATLAB not installed to 9.14.0.22"]
    assert fit(home, (home / "f.m").read_text())[0].labels_.tolist() == HALVES
    statement = "addpath(getenv('MVBENCH_DRIVERS')); mvbench_fit"
    assert (home / "arguments").read_text().splitlines() == ["-singleCompThread", "-batch", statement]

    write(root, {"bin/octave": "#!/bin/sh\necho GNU Octave, version 99.1.0"})
    (root / "bin/matlab").unlink()
    (root / "bin/octave").chmod(0o700)
    assert re.fullmatch(r"Octave [\d.]+ to 99.1.0", *Current().changes(by_octave.used, ref))


# Whole commands


@needs("octave", "Rscript")
def test_the_manuals_example_is_not_run_then_run_then_reused_until_an_edit(project, monkeypatch, undrawn):
    text = (Path(__file__).parents[2] / "docs/guide/matlab-and-r.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"Save this as `(.+?)`.*?```\w+\n(.*?)```", text, re.S))
    write(project.folder, files)
    command = shlex.split(re.findall(r"```sh\n(.*?)\n```", text)[0])[2:]
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        project.run_here(*command, status=3)
    page = project.output("report.html", "programs")
    assert "it needs MATLAB or Octave" in page and "it needs Rscript" in page

    project.run(*command)
    assert project.acc(name="programs").keys() == {"mvkm", "Ours"}
    assert min(project.acc(name="programs").values()) > 0.6
    assert '"Octave"' in project.output("manifest.json", "programs")

    write(
        project.folder,
        {"mvkm.m": files["mvkm.m"].replace("Z = [X{:}];", "disp('my <last> words'); error('no');")},
    )
    ran = project.run(*command, status=4)
    assert "mvkm on Iris runs again; changed: mvkm.m" in ran.err and "Ours on Iris runs again" not in ran.err
    assert "my &lt;last&gt; words" in project.output("report.html", "programs")


@needs("octave")
def test_the_time_of_a_fit_is_the_drivers(worker, home):
    """The method replaces the driver's clock, so that no real time is compared."""
    write(home, {"toc.m": "function seconds = toc(started)\nseconds = -1000;"})
    record = in_worker(worker, method(home, f"function y = f(X, k)\n{M_HALVES}"))[1]
    assert -1000 <= record.seconds < -900
