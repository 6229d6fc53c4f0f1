"""Sends requests, and repeats them until a deadline where that is safe."""

import logging
import random
import re
import time
import uuid
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import httpx

from minesweeper._addresses import is_local, parse_address
from minesweeper._bodies import encode, error_of, media_type
from minesweeper._errors import ApiError, ConnectionFailed, OutcomeUnknown, UnexpectedReply
from minesweeper._repeat_rules import Repeat

# A busy service may take 10 seconds to refuse a write, and the solver takes up to 5.
_REPLY_TIMEOUT_S = 20
_CONNECT_TIMEOUT_S = 5
_FIRST_PAUSE_S = 0.05
_MAX_PAUSE_S = 1.0
# An address that has never answered as a Minesweeper service is probably wrong, so it gets this
# long in place of the whole deadline.
_FIRST_CONTACT_S = 10
# A call that has to wait for longer than this logs a warning, so that it does not seem to hang.
_SILENT_WAIT_S = 3
# A 500 is usually a bug, which more attempts would only run into again.
_MAX_ATTEMPTS_AT_500 = 3
# The service remembers an idempotency key for an hour. A laptop may sleep for longer than that.
_KEY_LIFETIME_S = 55 * 60
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_NOT_CARRIED_OUT = (408, 429)

log = logging.getLogger("minesweeper")


@dataclass
class Call:
    """A call is one use of a client's method. All its requests share one deadline."""

    token: str | None = field(repr=False)
    deadline_s: float
    began: float = field(default_factory=time.monotonic)
    # This is true if an attempt at a write may have been carried out, but no reply said so.
    has_lost_reply: bool = False
    has_warned: bool = False

    @property
    def age_s(self) -> float:
        return time.monotonic() - self.began


class Transport:
    def __init__(self, url: str, language: str | None) -> None:
        address = parse_address(url)
        self.url = str(address.copy_with(userinfo=b""))
        self._has_answered = False
        try:
            self._http = httpx.Client(
                base_url=self.url,
                headers={"Accept-Language": language} if language else None,
                # Proxy variables are ignored for a local address, which a proxy could not reach.
                trust_env=not is_local(address),
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            message = f"A proxy or certificate environment variable is invalid ({error})."
            raise ConnectionFailed(message, str(error)) from None
        self._login = (address.username, address.password) if address.userinfo else None

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        call: Call,
        rule: Repeat,
        method: str,
        path: str,
        json: object = None,
        params: Mapping[str, Any] | None = None,
        content: bytes | None = None,
    ) -> httpx.Response:
        """Returns a successful reply, or raises one of the package's exceptions."""
        url = httpx.URL(path)
        if given := {name: value for name, value in (params or {}).items() if value is not None}:
            url = url.copy_merge_params(given)
        headers = _headers(call.token, rule, json, content)
        body = content if json is None else encode(json)
        request = self._http.build_request(method, url, headers=headers, content=body)
        return self._send_until_answered(call, rule, request)

    def _send_until_answered(
        self, call: Call, rule: Repeat, request: httpx.Request
    ) -> httpx.Response:
        key_expires = time.time() + _KEY_LIFETIME_S
        pause_s, failures_at_500 = _FIRST_PAUSE_S, 0
        while True:
            error: Exception
            wait_s = pause_s * random.uniform(0.75, 1)
            try:
                response = self._attempt(call, request)
            except httpx.RequestError as failure:
                error, is_lost = failure, not isinstance(failure, _NOT_SENT)
                # Nothing listens at the address, and nothing suggests that a server is restarting.
                is_hopeless = not (is_lost or self._has_answered or call.has_lost_reply)
            else:
                if response.is_success:
                    self._has_answered = True
                    return response
                error, is_lost = error_of(response), response.is_server_error
                self._has_answered |= isinstance(error, ApiError)
                if not is_lost and response.status_code not in _NOT_CARRIED_OUT:
                    raise error
                failures_at_500 += response.status_code == 500
                is_hopeless = failures_at_500 >= _MAX_ATTEMPTS_AT_500
                wait_s = max(wait_s, _retry_after_s(response))
            call.has_lost_reply |= is_lost and rule is not Repeat.READ
            if is_hopeless or (is_lost and rule is Repeat.NEVER):
                break
            if not self._wait(call, wait_s, error):
                break
            if rule is Repeat.KEYED and call.has_lost_reply and time.time() > key_expires:
                break
            pause_s = min(2 * pause_s, _MAX_PAUSE_S)
        if call.has_lost_reply:
            raise self.outcome_unknown(error) from error
        if isinstance(error, httpx.RequestError):
            reason = _reason(error)
            message = f"Cannot reach {self.url} ({reason}). Is the service running there?"
            raise ConnectionFailed(message, reason) from error
        raise error

    def outcome_unknown(self, cause: Exception) -> OutcomeUnknown:
        reason = _reason(cause)
        return OutcomeUnknown(
            f"The outcome is unknown: {self.url} may have carried out the request, but did not "
            f"confirm it ({reason}). Read the current state before you repeat the request.",
            reason,
        )

    def _attempt(self, call: Call, request: httpx.Request) -> httpx.Response:
        reply_s = min(_REPLY_TIMEOUT_S, max(call.deadline_s - call.age_s, _FIRST_PAUSE_S))
        timeout = httpx.Timeout(reply_s, connect=min(reply_s, _CONNECT_TIMEOUT_S))
        request.extensions["timeout"] = timeout.as_dict()
        # A password in the address and a token would use the same header, so the token wins.
        login = None if call.token else self._login
        with closing(self._http.send(request, auth=login, stream=True)) as response:
            if media_type(response) == "text/event-stream":
                raise ValueError("An event stream does not end. Read it with `httpx.stream`.")
            response.read()
        return response

    def _wait(self, call: Call, wait_s: float, error: Exception) -> bool:
        """Waits before a repeat. Returns False at once if the repeat would come too late."""
        limit_s = call.deadline_s if self._has_answered else min(call.deadline_s, _FIRST_CONTACT_S)
        if call.age_s + wait_s >= limit_s:
            return False
        if call.age_s + wait_s > _SILENT_WAIT_S and not call.has_warned:
            call.has_warned = True
            left_s = limit_s - call.age_s
            log.warning("Waiting up to %.0f s for %s (%s).", left_s, self.url, _reason(error))
        time.sleep(wait_s)
        return True


def _headers(
    token: str | None, rule: Repeat, json: object, content: bytes | None
) -> dict[str, str]:
    headers = {}
    if token:
        # httpx would refuse such a header too, but its error would quote the token.
        if not re.fullmatch("[!-~]+", token.strip()):
            raise ValueError("A token has only visible ASCII characters. Check how it was copied.")
        headers["Authorization"] = f"Bearer {token.strip()}"
    if rule is Repeat.KEYED:
        headers["Idempotency-Key"] = str(uuid.uuid4())
    if json is not None:
        headers["Content-Type"] = "application/json"
    elif content is not None:
        headers["Content-Type"] = "application/octet-stream"
    return headers


def _retry_after_s(response: httpx.Response) -> float:
    seconds = response.headers.get("retry-after", "")
    return float(seconds) if re.fullmatch("[0-9]+", seconds) else 0


def _reason(error: Exception) -> str:
    if isinstance(error, ApiError):
        return f"{error.status} {error.code}"
    if isinstance(error, UnexpectedReply):
        return error.reason
    return str(error).rstrip(".") or type(error).__name__
