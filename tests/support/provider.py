"""An OpenID Connect provider on loopback whose keys, tokens and faults a test decides."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

AUDIENCE = "the-front-end"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.settings = {"oidc_issuer": self.issuer, "oidc_audience": f"another, {AUDIENCE}"}
        self.documents = {
            "/.well-known/openid-configuration": {
                "issuer": self.issuer,
                "jwks_uri": f"{self.issuer}/keys",
            }
        }
        self.requests = []
        self.answering = threading.Event()
        self.answering.set()
        self.rotate("first")

    def rotate(self, kid, key=None, algorithm="ES256"):
        self.kid, self.algorithm = kid, algorithm
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.key.public_key(), as_dict=True)
        self.documents["/keys"] = {"keys": [public | {"kid": kid}]}

    def claims(self, subject, **changes):
        usual = {"iss": self.issuer, "aud": AUDIENCE, "sub": subject, "exp": time.time() + 3_600}
        return {name: value for name, value in (usual | changes).items() if value is not None}

    def id_token(self, subject, **changes):
        return jwt.encode(
            self.claims(subject, **changes), self.key, self.algorithm, {"kid": self.kid}
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if not self.server.answering.is_set():
            self.server.answering.wait(30)
            return
        self.send_response(200 if self.path in self.server.documents else 404)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.documents.get(self.path)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_provider():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=(0.01,)).start()
        try:
            yield provider
        finally:
            provider.answering.set()
            provider.shutdown()
