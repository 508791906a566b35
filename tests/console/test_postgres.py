import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.db import OperationalError, connection, transaction

from tickets import events
from tickets.postgres import Pool
from tickets.shop.models import Customer

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()[0]


def hang_up_on_everyone():
    with psycopg.connect(**connection.get_connection_params()) as other:
        other.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )


def test_threads_that_wait_between_queries_hold_no_connection():
    everyone = threading.Barrier(128, timeout=60)

    def work(number):
        with transaction.atomic():
            Customer.objects.create(email=f"{number}@example.com")
        events.publish("nobody", {})
        Customer.objects.exists()
        everyone.wait()
        return Customer.objects.count()

    with ThreadPoolExecutor(everyone.parties) as threads:
        assert set(threads.map(work, range(everyone.parties))) == {128}
    assert connection.pool.get_stats()["pool_size"] <= 10


def test_rows_can_be_streamed_while_other_queries_run():
    Customer.objects.bulk_create(Customer(email=f"{number}@example.com") for number in range(5))
    assert [Customer.objects.count() for _customer in Customer.objects.iterator(2)] == [5] * 5
    assert connection.connection is None


def test_connections_that_the_server_has_closed_are_never_handed_out():
    before = sql("SELECT pg_backend_pid()")
    hang_up_on_everyone()
    assert sql("SELECT pg_backend_pid()") != before


def test_a_transaction_that_loses_its_connection_stores_and_announces_nothing():
    announced = []

    @transaction.atomic
    def interrupted():
        Customer.objects.create(email="first@example.com")
        transaction.on_commit(lambda: announced.append("first"))
        hang_up_on_everyone()
        Customer.objects.create(email="second@example.com")

    with pytest.raises(OperationalError):
        interrupted()
    with transaction.atomic():
        Customer.objects.create(email="third@example.com")
        transaction.on_commit(lambda: announced.append(Customer.objects.get().email))
    assert announced == ["third@example.com"]


def test_the_server_takes_back_the_locks_of_a_frozen_process(settings):
    Customer.objects.create(email="alice@example.com")
    settings.DATABASE_IDLE_SECONDS = 1
    with Pool(connection.get_connection_params(), 1, lambda _connection: None) as pool:
        frozen = pool.getconn()
        frozen.execute("BEGIN; UPDATE shop_customer SET name = 'Frozen'")
        assert Customer.objects.filter(name="").update(name="Alice") == 1
        frozen.close()


def test_a_process_that_thaws_finds_a_lost_connection_rather_than_a_fault_of_its_work():
    @transaction.atomic
    def frozen_midway():
        sql("SELECT set_config('idle_in_transaction_session_timeout', '50ms', true)")
        time.sleep(0.5)
        Customer.objects.create(email="alice@example.com")

    with pytest.raises(OperationalError, match="idle-in-transaction"):
        frozen_midway()
    assert not Customer.objects.exists()
