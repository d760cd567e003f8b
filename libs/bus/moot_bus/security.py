"""How a process proves itself to NATS, and checks that it is NATS."""

import ssl

from faststream.nats import NatsSecurity, NatsToken, NatsUserPassword

from moot_bus.errors import MootError
from moot_bus.settings import NatsAccess


def security_of(access: NatsAccess) -> NatsSecurity:
    tls = _tls_context(access)
    if access.user:
        return NatsUserPassword(access.user, access.password or "", ssl_context=tls)
    return NatsToken(access.token, ssl_context=tls) if access.token else NatsSecurity(ssl_context=tls)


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
