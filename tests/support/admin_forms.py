"""Reading an admin form from its page as a browser would, so that tests post exactly what the page offers."""

from html.parser import HTMLParser


class Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.values, self.select, self.textarea = {}, {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "form":
            self.values = self.found.setdefault(attrs.get("action") or attrs.get("id"), {})
        elif tag == "input" and attrs.get("type") == "checkbox":
            self.values |= {name: "on"} if "checked" in attrs else {}
        elif tag == "input" and attrs.get("type") != "submit":
            self.values[name] = attrs.get("value", "")
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = attrs["value"]
        elif tag == "textarea":
            self.textarea = name

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea], self.textarea = data.strip(), None


def form_on(page, action_or_id):
    assert page.status_code == 200
    return Forms(page.text).found[action_or_id]


def toasts(response):
    return " ".join(str(message) for message in response.wsgi_request._messages)
