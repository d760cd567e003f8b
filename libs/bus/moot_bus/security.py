"""How a process proves itself to NATS, and checks that it is NATS."""

import re
import ssl

from faststream.nats import NatsSecurity, NatsToken, NatsUserPassword

from moot_bus.errors import MootError
from moot_bus.settings import NatsAccess
from moot_contracts.subjects import is_name


def security_of(access: NatsAccess) -> NatsSecurity:
    tls = _tls_context(access)
    if access.user:
        return NatsUserPassword(access.user, access.password or "", ssl_context=tls)
    return NatsToken(access.token, ssl_context=tls) if access.token else NatsSecurity(ssl_context=tls)


def inbox_prefix(access: NatsAccess) -> str:
    """Each user has its own, so that permissions can keep it from reading another's replies."""
    return f"_INBOX.{access.user}" if access.user and is_name(access.user) else "_INBOX"


def why_not_connected(error: str) -> str:
    if "authorization" in error.lower():
        return "it refused the credentials; check MOOT_NATS_USER and MOOT_NATS_PASSWORD, or MOOT_NATS_TOKEN"
    if re.search("ssl|tls|certificate|secure", error, re.IGNORECASE):
        return f"{error}; check MOOT_NATS_CA, MOOT_NATS_CERT and MOOT_NATS_KEY, and that the server has TLS on"
    return f"{error}; is `moot up` running, or MOOT_NATS_URL right?"


def _tls_context(access: NatsAccess) -> ssl.SSLContext | None:
    if not (access.ca_file or access.cert_file):
        return None
    try:
        context = ssl.create_default_context(cafile=access.ca_file)
    except OSError as error:
        raise MootError(f"MOOT_NATS_CA must name a certificate in PEM form, and {access.ca_file} is none") from error
    try:
        if access.cert_file:
            context.load_cert_chain(access.cert_file, access.key_file, password="")
    except OSError as error:
        raise MootError("MOOT_NATS_CERT and MOOT_NATS_KEY must name a PEM certificate and its plain key") from error
    return context
