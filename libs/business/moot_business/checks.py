"""What `moot doctor` checks of the plug-in: the SMTP login and Stripe's settings. Nothing is sent or charged."""

import re
from collections.abc import Iterator, Sequence

from aiosmtplib import SMTPAuthenticationError

from moot_agents.teams.team import Team
from moot_bus.errors import Unavailable
from moot_bus.settings import setting, setting_in_use
from moot_business import stripe_checkout
from moot_business.notifications.channels import Email
from moot_business.settings import NotificationSettings
from moot_cli.doctor.checks import Check, Section, guarded

_SCHEMES = "smtp:// is for STARTTLS on port 587, and smtps:// for TLS on port 465"
_NO_SMTP_SERVER = f"check that the server is up, and the host and port in MOOT_SMTP_URL: {_SCHEMES}"

_KEY, _WEBHOOK = "MOOT_STRIPE_SECRET_KEY", "MOOT_STRIPE_WEBHOOK_SECRET"
_COPY_KEY = f"put the secret key from Stripe's dashboard in {_KEY}"
_UNREACHABLE = "check that this machine can reach Stripe, and MOOT_STRIPE_BASE_URL if that is set"


async def check_mail(teams: object, timeout_s: float) -> Section:
    return Section("Mail", [await guarded("server", _check_smtp(), timeout_s, _NO_SMTP_SERVER)])


async def _check_smtp() -> Check:
    if (mail := Email.from_settings()) is None:
        if NotificationSettings.read().smtp_url:
            return Check("server", "warning", "MOOT_SMTP_URL is set, but nobody is mailed", "set MOOT_NOTIFY_EMAIL")
        return Check("server", "not_set_up", "no mail is sent without MOOT_NOTIFY_EMAIL and MOOT_SMTP_URL")
    try:
        async with mail.connect() as client:
            await client.noop()
            where = f"{client.hostname}:{client.port}"
            is_encrypted = client.get_transport_info("sslcontext") is not None
            offers_login = client.supports_extension("auth")
    except Unavailable as error:
        return Check("server", "failed", str(error), _fix(error))
    detail = f"connected to {where} {'with' if is_encrypted else 'without'} TLS"
    if mail.server.username:
        return Check("server", "ok", f"{detail}, and logged in")
    if offers_login:
        fix = "if it needs one, put USER:PASSWORD@ before the host in MOOT_SMTP_URL"
        return Check("server", "warning", f"{detail}; it offers a login, and none is set", fix)
    return Check("server", "ok", f"{detail} or a login")


def _fix(error: Unavailable) -> str:
    words = str(error)
    if isinstance(error.__cause__, SMTPAuthenticationError):
        return "correct the user and password in MOOT_SMTP_URL, with characters such as @ and / percent-encoded"
    if "certificate" in words.lower():
        return "use the host name on the server's certificate in MOOT_SMTP_URL. For a private CA, set SSL_CERT_FILE"
    if re.search("SSL|TLS|AUTH", words):
        return f"correct the scheme or the port in MOOT_SMTP_URL: {_SCHEMES}"
    return _NO_SMTP_SERVER


async def check_stripe(teams: Sequence[Team], timeout_s: float) -> Section:
    if stripe_checkout.is_configured():
        key = await guarded("key", _check_key(), timeout_s, _UNREACHABLE)
        return Section("Stripe", [key, *_check_settings(teams)])
    if others := [name for name in (_WEBHOOK, "MOOT_STRIPE_RETURN_URL") if setting(name)]:
        return Section("Stripe", [Check("key", "failed", f"{others[0]} is set, but there is no key", _COPY_KEY)])
    return Section("Stripe", [Check("key", "not_set_up", f"no payment links are offered without {_KEY}")])


async def _check_key() -> Check:
    if not re.fullmatch(r"[sr]k_\w+", key := setting(_KEY) or "", re.ASCII):
        kind = "a publishable key" if key.startswith("pk_") else "not a secret key, which starts with sk_ or rk_"
        return Check("key", "failed", f"{_KEY} is {kind}", _COPY_KEY)
    try:
        await stripe_checkout.try_key()
    except Unavailable as error:
        fixes = {401: _COPY_KEY, 403: f"give the key in {_KEY} write access to Checkout Sessions"}
        fix = fixes.get(getattr(error.__cause__, "http_status", 0), _UNREACHABLE)
        return Check("key", "failed", str(error.__cause__), fix)
    return Check("key", "ok", "Stripe takes it" + (", in test mode: no real money moves" if "_test_" in key else ""))


def _check_settings(teams: Sequence[Team]) -> Iterator[Check]:
    fix = f"add the endpoint /v1/payments/stripe in Stripe, and put its signing secret in {_WEBHOOK}"
    if not (secret := setting(_WEBHOOK)):
        yield Check("webhook", "warning", "there is no signing secret, so Moot will not learn of payments", fix)
    elif not secret.startswith("whsec_"):
        yield Check("webhook", "failed", f"{_WEBHOOK} does not start with whsec_", fix)
    else:
        yield Check("webhook", "ok", "a signing secret is set; only an event from Stripe can prove it right")

    name = setting_in_use("MOOT_STRIPE_RETURN_URL", "MOOT_PUBLIC_URL")
    if not (url := setting(name)):
        detail = "a payer is sent back to the local address of `moot up`, and without that no link can be made"
        yield Check("return", "warning", detail, "set MOOT_PUBLIC_URL or MOOT_STRIPE_RETURN_URL")
    elif not re.fullmatch(r"https?://[^\s/]+\S*", url):
        yield Check("return", "failed", f"{name} is not a web address", "write it as https://HOST/PATH")

    if sellers := sorted({team.name for team in teams if "create_payment_link" in team.tools}):
        yield Check("product", "ok", f"there is one to sell in {', '.join(sellers)}")
    elif teams:
        fix = "set MOOT_FIRM_PRODUCT and MOOT_FIRM_PRICE"
        yield Check("product", "warning", "no team has a product and a price, so no link is offered", fix)
