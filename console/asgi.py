import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "console.settings")
pages = get_asgi_application()

from console.sockets import socket_routes  # noqa: E402  It imports models, so Django has to be set up first.

application = ProtocolTypeRouter({"http": pages, "websocket": URLRouter(socket_routes)})
