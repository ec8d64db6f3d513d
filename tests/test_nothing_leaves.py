"""In a network namespace with loopback alone, nothing tries to get out or marks the machine."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from cedl_core.runtime.progress import silent
from cedl_core.text.embeddings.encoder import encoder_folder

SEALED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


def test_no_connection_is_tried_and_no_device_id_is_written(tmp_path, pytestconfig):
    pytest.importorskip("distributed", reason="needs the dask extra")
    # Built afresh, since telemetry is also turned off by variables such as CI.
    environment = {"PATH": f"{os.environ['PATH']}:/usr/sbin", "HOME": str(tmp_path / "home")}
    if not shutil.which("unshare") or subprocess.call([*SEALED, "true"], env=environment):
        pytest.skip("needs unshare, ip and the right to make a network namespace")
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        environment[name] = environment[name.upper()] = "http://127.0.0.1:3128"
    environment["HF_HUB_CACHE"] = str(encoder_folder(silent).parents[2])
    environment["PYTHONPATH"] = str(pytestconfig.rootpath)
    (tmp_path / "home").mkdir()

    command = [*SEALED, sys.executable, "-m", "tests.sealed_run", tmp_path]
    subprocess.run(command, env=environment, cwd=tmp_path, check=True, timeout=600)
    seen = json.loads((tmp_path / "seen.json").read_text(encoding="utf-8"))
    seen["files"] = [str(each) for each in (tmp_path / "home").rglob("*") if each.is_file()]
    assert seen == {"requests": [], "dead ends": 0, "files": []}
