"""PostgreSQL, Redis, two web processes and three workers, each on a “host” with a data folder of its own."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest
import redis
from websockets.sync.client import connect

from tests.support.desk import LiveDesk
from tests.support.model_server import ModelServer, say, stall
from tests.support.programs import eventually, free_port, listening, redis_server

QUESTION = "How long does delivery take?"
ANSWER = "Standard delivery takes 3 to 5 business days."


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgres):
    """Everything starts at once, on an empty database."""
    folder, redis_port = tmp_path_factory.mktemp("hosts"), free_port()
    with ModelServer() as model, ExitStack() as broker:
        shared = model.environment | {
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": broker.enter_context(redis_server(redis_port)),
            "HANDOFF_SECRET_KEY": "one key for every host",
            "HANDOFF_STORAGE_OPTIONS": json.dumps({"location": str(folder / "storage")}),
            "HANDOFF_DATABASE_CONNECTIONS": "4",
            "HANDOFF_ENCODER": "off",
        }
        hosts = {name: LiveDesk(folder / name, **shared) for name in ("east", "west", "quick", "slow", "both")}
        site = SimpleNamespace(**hosts, model=model, broker=broker, redis_port=redis_port, shared=shared)
        try:
            for web in (site.east, site.west):
                web.process = web.spawn("web", "--port", web.port)
            for worker, lane in ((site.quick, ["quick"]), (site.slow, ["slow"]), (site.both, [])):
                worker.process = worker.spawn("work", *lane)
            site.east.python("make_shop(); from tests.support.articles import *; make_articles()")
            eventually(lambda: site.east.healthy() and site.west.healthy(), 300)
            eventually(lambda: consumers(site) == 4, 300)
            site.west.headers = site.east.headers
            yield site
        finally:
            for host in hosts.values():
                if host.process:
                    host.kill()


def consumers(site):
    """Workers block on their queues, so Redis knows how many have started."""
    with redis.Redis(port=site.redis_port) as client:
        return sum(each["cmd"] == "brpop" for each in client.client_list())


def sql(desk, query):
    with psycopg.connect(desk.environment["DATABASE_URL"]) as connection:
        return connection.execute(query).fetchone()[0]


def processes(desk):
    query = "SELECT array_agg(DISTINCT application_name) FROM pg_stat_activity WHERE datname = current_database()"
    return {int(name.split()[1].split("@")[0]) for name in sql(desk, query) if name.startswith("handoff ")}


def ask_refund(desk, amount):
    body = {"kind": "refund", "order": "#1001", "amount": amount, "customer": "alice@example.com"}
    return desk.post("/approvals", client_id=str(amount), **body)


def reply_on(socket, seconds):
    while not (event := json.loads(socket.recv(seconds))).get("final"):
        pass
    return event["text"]


def test_a_request_made_on_one_host_is_approved_on_another_and_heard_on_the_first(site):
    chat = site.east.chat("alice@example.com")
    chat.say("Please cancel order #1003")
    chat.choose("yes")
    eventually(lambda: sql(site.east, "SELECT count(*) FROM checkpoints"))
    with connect(f"{chat.socket_url}?after={chat.seen}", additional_headers=site.east.headers) as socket:
        (approval,) = site.west.get("/approvals", status="pending")["items"]
        assert site.west.approve(approval)["status"] == "applied"
        assert "#1003 is cancelled" in reply_on(socket, 15)
    eventually(lambda: not sql(site.east, "SELECT count(*) FROM checkpoints"))
    assert [host.log.read_text().count("Traceback") for host in (site.east, site.west, site.both)] == [0, 0, 0]
    assert "does not share" not in site.west.log.read_text()


def test_turns_waiting_on_a_model_and_long_polls_hold_up_no_approval(site):
    site.model.script(stall())
    chats = [site.east.chat("alice@example.com") for _chat in range(20)]
    approval, calls = ask_refund(site.east, 100), len(site.model.requests)
    with ThreadPoolExecutor(len(chats)) as customers:
        replies = [customers.submit(chat.say, QUESTION) for chat in chats]
        eventually(lambda: len(site.model.requests) == calls + len(chats))
        assert site.east.approve(approval)["status"] == "applied"
        assert not all(reply.done() for reply in replies)
        assert {reply.result()["author"] for reply in replies} == {"assistant"}


def test_everything_goes_on_after_redis_and_postgresql_restart(site, postgres):
    chat, approval = site.east.chat("bob@example.com"), ask_refund(site.east, 200)
    with connect(chat.socket_url, additional_headers=site.east.headers) as socket:
        site.broker.close()
        site.west.post(chat.path, client_id="while away", text="Where is my order?")
        assert site.west.get(chat.path, after=1, wait=0.1)["items"] == []
        site.broker.enter_context(redis_server(site.redis_port))
        assert "#2001" in reply_on(socket, 60)

        postgres.restart(crash=True)
        with redis.Redis(port=site.redis_port) as client:
            client.flushall()
            eventually(lambda: client.pubsub_numsub("handoff0__group__processes")[0][1] == 2)
        site.west.post(chat.path, client_id="afterwards", text="Where is my order?")
        assert "#2001" in reply_on(socket, 15)
    assert site.west.approve(approval)["status"] == "applied"


def test_a_host_with_another_key_is_refused_and_so_is_a_restore(site, tmp_path):
    stranger = LiveDesk(tmp_path, **site.shared | {"HANDOFF_SECRET_KEY": ""})
    with pytest.raises(AssertionError, match="Set HANDOFF_SECRET_KEY"):
        stranger.manage("work")
    site.east.manage("backup", tmp_path / "backup.zip")
    with pytest.raises(AssertionError, match="still running"):
        stranger.manage("restore", tmp_path / "backup.zip")


def test_a_clean_stop_finishes_the_turn_and_answers_the_long_poll_in_hand(site):
    site.model.script(say(ANSWER, delay=4))
    chat, calls = site.east.chat("bob@example.com"), len(site.model.requests)
    with ThreadPoolExecutor(1) as thread:
        polling = thread.submit(site.west.get, chat.path, after=9, wait=60)
        site.east.post(chat.path, client_id="1", text=QUESTION)
        eventually(lambda: len(site.model.requests) > calls)
        stopping = [host.process for host in (site.west, site.quick, site.slow, site.both)]
        for process in stopping:
            process.terminate()
        assert polling.result()["items"] == []
    assert [process.wait(60) for process in stopping] == [0] * 4
    assert ANSWER in site.east.get(chat.path, after=1)["items"][-1]["text"]


def test_up_replaces_a_killed_child_and_leaves_none_behind(tmp_path, postgres, redis_url):
    desk = LiveDesk(tmp_path, DATABASE_URL=postgres.new_database(), REDIS_URL=redis_url, HANDOFF_ENCODER="off")
    with desk:
        children = eventually(lambda: len(now := processes(desk) - {desk.process.pid}) == 3 and now, 120)
        os.kill(max(children), signal.SIGKILL)
        eventually(lambda: processes(desk) - children - {desk.process.pid}, 120)
        desk.kill()
        eventually(lambda: not processes(desk) and not listening(desk.port), 60)
