"""`moot leads` and `moot payments`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option, run
from moot_bus.settings import DataFolder
from moot_business.money import money, smallest_units
from moot_cli import console
from moot_cli.options import connect, json_option, on_stack, operator_name

if TYPE_CHECKING:
    from moot_business.contracts import Lead, Payment

_LEFT_OPEN = {
    "refused": "Stripe did not close it. Run this again, or expire it in Stripe's dashboard",
    "no_key": "MOOT_STRIPE_SECRET_KEY is not set here. Set it, and run this again",
    "paying": "the client has begun to pay through it",
}


@click.command("leads")
@click.option("--team", metavar="TEAM", help="Only this team's.")
@click.option(
    "--csv",
    "sheet",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Export them for a spreadsheet, with profile and assessment; - is standard output.",
)
@click.option(
    "--language",
    type=click.Choice(["en", "zh-Hans", "zh-Hant"]),
    help="With --csv: headings in words, and this machine's local times. Without it, the API's names and UTC.",
)
@json_option
@data_option
def list_leads(
    team: str | None, sheet: Path | None, as_json: bool, data: DataFolder, language: str | None = None
) -> None:
    """List or export the users who agreed to be contacted."""
    from moot_business.leads import read_leads

    leads = on_stack(data, lambda bus: read_leads(bus, team), start=True)
    if sheet:
        _export(leads, sheet, language)
    elif as_json:
        console.say_json([lead.as_json() for lead in leads])
    elif leads:
        header = ("RECORDED", "NAME", "CONTACT", "OWNER", "STATUS", "NEXT", "PAID", "CONVERSATION", "ASSESSMENT")
        console.say_table(header, map(_row, leads))
    else:
        console.say("No leads yet.")


def _row(lead: "Lead") -> tuple[str, ...]:
    contact = ", ".join(filter(None, (lead.wechat and f"WeChat {lead.wechat}", lead.phone, lead.email)))
    when = f"{lead.recorded_at.astimezone():%Y-%m-%d %H:%M}"
    headline = (lead.assessment or "").partition("\n")[0]
    is_due = lead.reminder and lead.reminder.status == "due"
    plan = lead.owner or "", lead.status, "reminder due" if is_due else lead.next_date or ""
    return when, lead.name or "", contact, *plan, "yes" if lead.paid else "", lead.conversation_id, headline


def _export(leads: list["Lead"], sheet: Path, language: str | None) -> None:
    from moot_business.sheet import as_csv, as_sheet

    content = as_sheet(leads, language, None, {}) if language else as_csv(leads)
    if str(sheet) == "-":
        return console.say(content.decode("utf-8-sig"), end="")
    try:
        sheet.touch(mode=0o600)
        sheet.write_bytes(content)
    except OSError as error:
        raise MootError(f"cannot write {sheet} ({error.strerror}): close it, or name another file") from error
    hint = "" if language else ". For headings in words and local times, add --language en"
    return console.note(f"Wrote {console.counted(len(leads), 'lead')} to {sheet}{hint}")


@click.group("payments", invoke_without_command=True)
@json_option
@data_option
@click.pass_context
def command(ctx: click.Context, as_json: bool, data: DataFolder) -> None:
    """List payment links and payments, or record one."""
    if ctx.invoked_subcommand:
        return
    from moot_business.records import read_payments

    payments = on_stack(data, read_payments, start=True)
    if as_json:
        console.say_json([payment.as_json() for payment in payments])
    elif payments:
        _table(payments)
    else:
        console.say("No payments yet.")


@command.command("record")
@click.argument("target", metavar="ID")
@click.option("--product", help="What was bought, if there was no link.")
@click.option("--amount", help="What was paid, if there was no link: 1500 or 99.50.")
@click.option("--currency", help="Its three-letter code.")
@click.option("--again", is_flag=True, help="The client has paid for this product a second time.")
@json_option
@data_option
def record(
    target: str,
    product: str | None,
    amount: str | None,
    currency: str | None,
    as_json: bool,
    data: DataFolder,
    again: bool = False,
) -> None:
    """Record money that you have received. Doing it twice records it once.

    ID is a payment's. If there was no link, it is the conversation's, with --product, --amount and --currency.
    """
    sale = None
    if product and amount and currency:
        try:
            sale = product, smallest_units(amount, currency), currency
        except ValueError as error:
            raise MootError(str(error)) from error
    elif product or amount or currency or not target.startswith("pay_"):
        raise MootError("give a payment's id alone, or a conversation's with --product, --amount and --currency")
    payment = run(_record(data, target, sale, again))
    if as_json:
        console.say_json(payment.as_json())
    else:
        _table([payment])


async def _record(data: DataFolder, target: str, sale: tuple[str, int, str] | None, again: bool) -> "Payment":
    from moot_business.payments import find_payment, record_by_hand, unlinked_payment
    from moot_business.records import read_payments
    from moot_log.log import Log

    async with connect(data, start=True) as bus:
        log = Log(bus)
        payment = await (unlinked_payment(log, target, *sale, again=again) if sale else find_payment(log, target))
        payment = await record_by_hand(log, payment, operator_name(), again=again)
        for each in await read_payments(bus, payment.user_id):
            if each.close_problem:
                console.note(f"{each.payment_id}: its link can still take money: {_LEFT_OPEN.get(each.close_problem)}")
        return payment


def _table(payments: list["Payment"]) -> None:
    console.say_table(
        ("PAYMENT", "CREATED", "PRODUCT", "AMOUNT", "STATUS", "RECORDED BY", "CONVERSATION"),
        (
            (
                each.payment_id,
                f"{each.created_at.astimezone():%Y-%m-%d %H:%M}",
                each.product,
                money(each.amount, each.currency),
                each.status + ", a second time" * bool(each.repeats) + ", link still open" * bool(each.close_problem),
                each.by or "",
                each.conversation_id,
            )
            for each in payments
        ),
    )
