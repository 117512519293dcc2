"""The decisions about addresses, which tests cannot reach by listening on them."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from cli import main, serve
from server import access, addresses, traffic
from sim.records.run import Request
from tests.toys import refused
from ui import tab_storage
from ui.drawing import Drawing, drawing_on
from ui.host import Host
from ui.live.session import LiveSession


@pytest.mark.parametrize(
    ("configured", "listening", "flag", "expected"),
    [
        ("localhost", ["127.0.0.1", "::1"], "", False),
        ("127.0.0.1", ["127.0.0.1"], "1", True),
        ("0.0.0.0", [], "", True),
        ("::", [], "", True),
        ("my-laptop", [], "", True),
        (None, [], "", True),
        ("localhost", ["0.0.0.0"], "", True),  # as under `uvicorn app:app --host 0.0.0.0`
    ],
)
def test_when_the_key_is_needed(monkeypatch, configured, listening, flag, expected):
    sockets = [SimpleNamespace(laddr=SimpleNamespace(ip=ip), status="LISTEN") for ip in listening]
    monkeypatch.setattr(psutil.Process, "net_connections", lambda *_: sockets)
    monkeypatch.setattr(access.st, "get_option", lambda _: configured)
    monkeypatch.setenv("DRAFTLAB_CLASSROOM", flag)
    assert access.is_shared.__wrapped__() is expected


def test_the_key_is_printed_kept_and_private(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path))
    (tmp_path / "presenter-key").touch(0o600)  # an empty key would let anyone in
    key = access.presenter_key.__wrapped__()
    assert len(key) == 16
    assert key in capsys.readouterr().err.replace("-", "")
    assert access.presenter_key.__wrapped__() == key
    (tmp_path / "presenter-key").unlink()
    assert access.presenter_key.__wrapped__() != key
    assert (tmp_path / "presenter-key").stat().st_mode & 0o077 == 0


def test_no_action_of_a_student_starts_the_models(tiny):
    session = LiveSession(tiny)
    with drawing_on(Drawing(Host("live", {}, key="missing"), {})):
        tab_storage.storage().load({"items": {}})
        assert not session.models_are_here()
        for start in (
            lambda: session.race(tiny, Request("Hi"), agreed_bytes=10**10, fastest=False),
            lambda: session.sweep_windows(Request("Hi")),
            lambda: session.compare_drafters("code"),
        ):
            with refused("presenter_only"):
                start()


@pytest.mark.parametrize(
    ("flags", "host"),
    [([], "localhost"), (["--classroom"], "0.0.0.0"), (["--classroom", "--host", "::1"], "::1")],
)
def test_where_the_command_would_listen(monkeypatch, flags, host):
    asked = []

    def stop_there(host, port):
        asked.append(host)
        raise KeyboardInterrupt

    monkeypatch.setattr(serve, "_free_port", stop_there)
    main.run(flags)
    assert asked == [host]


@pytest.mark.parametrize(
    ("page", "listening", "expected"),
    [
        ("http://localhost:8501/teach", "0.0.0.0", ["http://192.168.1.7:8501/"]),
        ("http://localhost:8501/teach", "127.0.0.1", []),
        ("http://10.0.0.2:8501/teach", "10.0.0.2", ["http://10.0.0.2:8501/"]),
        ("https://cs.example/draftlab/teach", "127.0.0.1", ["https://cs.example/draftlab/"]),
    ],
)
def test_the_address_in_the_qr_code(monkeypatch, page, listening, expected):
    monkeypatch.setattr(addresses, "_own_addresses", lambda: ["192.168.1.7"])
    monkeypatch.setattr(access, "is_shared", lambda: False)
    assert addresses.lesson_addresses(page, listening) == expected


@pytest.mark.parametrize(
    ("interfaces", "default", "first"),
    [
        ({"tailscale0": "100.101.2.3", "wlan0": "192.168.1.7"}, "192.168.1.7", "192.168.1.7"),
        ({"Ethernet 2": "192.168.56.1", "Wi-Fi": "192.168.1.7"}, "192.168.1.7", "192.168.1.7"),
        ({"bridge100": "192.168.64.1", "en0": "100.70.1.7"}, "100.70.1.7", "100.70.1.7"),
        ({"utun4": "100.101.2.3", "en0": "192.168.1.7"}, "100.101.2.3", "192.168.1.7"),
        ({"Wi-Fi 2": "169.254.1.1", "vEthernet (LAN)": "10.0.0.2"}, "10.0.0.2", "10.0.0.2"),
        (
            {"VMware Network": "172.16.1.1", "Tailscale": "100.1.2.3", "Wi-Fi": "192.168.137.1"},
            None,
            "192.168.137.1",
        ),
    ],
    ids=["tailscale", "virtualbox", "campus", "exit node", "hyper-v", "hotspot with no internet"],
)
def test_the_qr_code_takes_the_room_s_network(monkeypatch, interfaces, default, first):
    interfaces = {"lo": "127.0.0.1"} | interfaces
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in interfaces.items()
    }
    states = dict.fromkeys(interfaces, SimpleNamespace(isup=True))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(addresses, "_default_route_address", lambda: default)
    offered = addresses.lesson_addresses("http://localhost:8501/teach", "0.0.0.0")
    assert offered[0] == f"http://{first}:8501/"
    assert len(offered) == len(interfaces) - 1


@pytest.mark.parametrize(
    ("pages", "phones", "warns"), [(3, 40, False), (100, 0, True), (0, 800, True)]
)
def test_a_live_run_is_flagged_only_when_others_kept_the_server_busy(
    monkeypatch, pages, phones, warns
):
    monkeypatch.setattr(traffic, "time", SimpleNamespace(monotonic=iter([0, 5]).__next__))
    mattered = traffic.watch()
    for kind in ["page"] * pages + ["phone"] * phones:
        traffic.count(kind)
    assert mattered() is warns
