"""An input that changes while it is read, or that differs between ranks, is an error."""
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy
import pytest
from programs import CLEAT, cleat, cleat_in_folders, output_of, run


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def overwrite(path):
    with open(path, "r+b") as file:
        file.seek(-8, os.SEEK_END)
        file.write(b"12345678")


def append(path):
    with open(path, "ab") as file:
        file.write(b"12345678")


def truncate(path):
    os.truncate(path, 128)


def change_when(is_ready, change, path, *words, env=None):
    """Holds the command still while its input is changed, and returns its status, result and messages."""
    with subprocess.Popen([CLEAT, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          env={**os.environ, **(env or {})}) as job:
        try:
            while job.poll() is None and not is_ready(job.pid):
                time.sleep(0.002)
            job.send_signal(signal.SIGSTOP)
            change(path)
            job.send_signal(signal.SIGCONT)
            result, messages = job.communicate(timeout=240)
        finally:
            job.kill()
    return job.returncode, result, messages


@pytest.mark.parametrize("change, cause", [(truncate, "shrank"), (overwrite, "changed"), (append, "grew")])
@pytest.mark.parametrize("words", ["sum big", "dot big big"])
def test_a_mapped_file(words, change, cause):
    """The file is one hole, so it takes long to read and no room."""
    with open("big", "wb") as file:
        file.truncate(4 << 30)
    status, result, messages = change_when(lambda pid: "/big\n" in Path(f"/proc/{pid}/maps").read_text(),
                                           change, "big", *words.split(), "--dtype", "f8", "--device", "cpu")
    assert (status, result) == (1, ""), messages
    assert f"'big' {cause}" in messages


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("change, cause", [(truncate, "shrank"), (overwrite, "changed")])
def test_rows_that_a_training_reads_in_each_epoch(change, cause, order):
    numpy.save("rows.npy", numpy.random.default_rng(1).random((100_000, 8), "f4").copy(order))
    status, result, messages = change_when(lambda pid: Path("map/checkpoint").exists(), change, "rows.npy",
                                           *"som train rows.npy --map 2x2 --epochs 4e9 --out map".split(),
                                           "--memory-limit", "1M")
    assert (status, result) == (1, ""), messages
    assert f"'rows.npy' {cause}" in messages and not Path("map/model.json").exists()


def on_two_machines(*words):
    return cleat_in_folders(["0", "1"], *words)


def save_on_machines(name, first, second):
    for folder, array in ("0", first), ("1", second):
        os.makedirs(folder, exist_ok=True)
        numpy.save(f"{folder}/{name}", array)


def with_last_changed(array):
    changed = array.copy()
    changed.flat[-1] += 1
    return changed


ONES = numpy.ones((100_000, 4))


@pytest.mark.parametrize("words, other", [
    ("sum a.npy", with_last_changed(ONES)), ("sum a.npy", ONES.view("i8")), ("dot b.npy a.npy", 2 * ONES),
    ("som train a.npy --out map", 2 * ONES), ("som train b.npy --init a.npy --out map", 2 * ONES)])
def test_ranks_that_see_different_files_of_one_length(words, other):
    save_on_machines("a.npy", ONES, other)
    save_on_machines("b.npy", ONES, ONES)
    done = on_two_machines(*words.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("ranks 0 and 1 see different inputs as 'a.npy'") == 1


def test_ranks_that_see_different_maps():
    rows = numpy.random.default_rng(1).random((50, 2))
    save_on_machines("a.npy", rows, rows)
    for seed in "01":
        output_of(CLEAT, "som", "train", "a.npy", "--map", "2x2", "--seed", seed, "--out", "map", cwd=seed)
    done = on_two_machines("som", "map", "map", "a.npy")
    assert (done.returncode, done.stdout) == (1, "") and "different inputs as 'map/model.json'" in done.stderr


def test_ranks_that_read_different_rows_from_pipes():
    done = run("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 2, "sh", "-c",
               'printf "1,2\\n3,$OMPI_COMM_WORLD_RANK\\n" | "$0" som train - --map 2x2 --out map', CLEAT)
    assert done.returncode == 1 and "ranks 0 and 1 see different data" in done.stderr


@pytest.mark.parametrize("env, cause", [
    ({"OMPI_COMM_WORLD_SIZE": "2"}, "mpirun started 2 processes, but the MPI library"),
    ({"PMI_SIZE": "2"}, "MPICH or Slurm"),
    ({"PMI_PORT": "unused", "PMI_ID": "0", "MPI_LOCALNRANKS": "2"}, "unset PMI_PORT"),
    ({"PMI_PORT": "unused", "PMI_ID": "1", "MPI_LOCALNRANKS": "1"}, "unset PMI_PORT"),
    ({"PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "2"}, "unset PMIX_RANK"),
    ({"PMIX_RANK": "1"}, "unset PMIX_RANK")])
def test_a_launcher_that_cannot_be_joined(env, cause):
    done = cleat("sum", "--iota", 4, env=env)
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr


@pytest.mark.parametrize("env", [{"PMI_SIZE": "1"}, {"PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "1"},
                                 {"PMIX_RANK": "0", "OMPI_COMM_WORLD_SIZE": "1"}, {"SLURM_NTASKS": "4"},
                                 {"PMI_PORT": "unused", "PMI_ID": "0", "MPI_LOCALNRANKS": "1"}])
def test_a_single_process_of_any_launcher_runs(env):
    assert cleat("sum", "--iota", 4, env=env).stdout == "10\n"
