import subprocess
import sys
import zipfile

import httpx

from tests.support.desk import ROOT, LiveDesk


class InstalledDesk(LiveDesk):
    """Runs the wheel's own code from a folder that is not the checkout."""

    def spawn(self, *arguments):
        command = [sys.executable, "-c", "from console.cli import main; main()", *map(str, arguments), "--demo"]
        with self.log.open("a") as log:
            return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)


def test_the_wheel_runs_the_demo_in_both_languages_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("handoff_console-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert "handoff = console.cli:main" in next((tmp_path / "site").glob("*/entry_points.txt")).read_text()

    with (
        InstalledDesk(tmp_path / "data", PYTHONPATH=str(tmp_path / "site")) as desk,
        httpx.Client(base_url=desk.url) as client,
    ):
        assert "试着说" in client.get("/?lang=zh").text
        assert "退款 #1051" in client.get("/staff/requests/").text
        for path in ("/chat/", "/widget.js", "/static/console/console.css", "/help/en/returns/", "/admin/shop/order/"):
            assert client.get(path).status_code == 200, path
