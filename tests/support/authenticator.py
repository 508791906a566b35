import base64
import hmac
import time


def app_code(key, steps_ahead=0):
    """What an authenticator app shows for this key (RFC 6238)."""
    counter = int(time.time() // 30) + steps_ahead
    mac = hmac.digest(base64.b32decode(key), counter.to_bytes(8, "big"), "sha1")
    start = mac[-1] & 15
    return f"{(int.from_bytes(mac[start : start + 4], 'big') & 0x7FFFFFFF) % 10**6:06}"
