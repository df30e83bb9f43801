"""Installs into a clean environment outside the checkout, which takes a minute or so."""

import json
import subprocess
import sys

import pytest
from dashboard import LANDMARKS, serving
from helpers import ROOT, SCHOLAR
from playwright.sync_api import expect


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_reviews_and_serves_every_page(environment, source, tmp_path, visit):
    pip = environment / "pip"
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        [target] = tmp_path.glob("*.whl")
    call(pip, "uninstall", "--yes", "chess-accuracy")
    call(pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", target)

    command = environment / "accuracy"
    record = json.loads(
        call(command, "review", "-", "--json", "--effort", "fast", input=SCHOLAR, cwd=tmp_path)
    )
    assert record["moves"][5]["judgement"] == "blunder"
    with serving(command=(command, "--no-browser", "--port"), cwd=tmp_path) as server:
        page = visit(server.url)
        for path, landmark in LANDMARKS.items():
            page.goto(f"{server.url}/{path}")
            expect(page.locator(landmark).first).to_be_attached()
            expect(page.get_by_test_id("stApp")).to_have_css(
                "background-color", "rgb(253, 252, 250)"
            )
