from django.apps import AppConfig

import agents.celery  # noqa: F401  Makes Handoff's app the one that `tickets.jobs` sends through.


class AgentsConfig(AppConfig):
    name = "agents"
