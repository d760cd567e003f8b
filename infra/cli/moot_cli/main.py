"""The `moot` command: it reads `.env`, finds the subcommand, and turns errors into one line."""

import atexit
import functools
import gc
import importlib
import io
import os
import pkgutil
import sys
from pathlib import Path
from typing import NoReturn

import click

from moot_bus.errors import MootError
from moot_bus.options import accept_data
from moot_cli import commands, console
from moot_cli.options import INTERRUPTED


def load_env_file(path: Path) -> None:
    """Set the variables that the environment does not have. Values are literal, so a `$` in a password is safe."""
    if not path.is_file():
        return
    from dotenv.parser import parse_stream

    from moot_search.decoding import Unreadable, decode

    try:
        content = decode(path.read_bytes())
    except Unreadable as error:
        raise MootError(f".env cannot be read: {error}") from error
    found = {}
    for line in parse_stream(io.StringIO(content)):
        text = line.original.string
        if line.error or "\0" in text or "=" in (line.key or ""):
            number = line.original.line + text.removesuffix(text.lstrip()).count("\n")
            raise MootError(f"{path}, line {number}: write NAME=value, and close any quote")
        if line.key and line.value:
            found[line.key] = line.value
    for name, value in found.items():
        os.environ.setdefault(name, value)


class _Subcommands(click.Group):
    """Finds subcommands in `moot_cli.commands` and in plug-ins, importing as few modules as it can."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from moot_bus.plugins import plugin_names

        own = {str(command.name) for module in _modules() for command in _commands_of(module)}
        return sorted({*own, *plugin_names("commands")})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in sorted(_modules(), key=lambda module: module != cmd_name):
            for command in _commands_of(module):
                if command.name == cmd_name:
                    return accept_data(command)
        from moot_bus.plugins import plugin_names, using_plugin

        if cmd_name not in plugin_names("commands"):
            return None
        try:
            with using_plugin("commands", cmd_name) as added:
                return accept_data(added)
        except MootError as error:
            # It fails when it is run, and so does not take `moot --help` with it.
            return click.Command(cmd_name, callback=functools.partial(_fail, str(error)), help="(It cannot be loaded.)")


def _modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def _commands_of(name: str) -> list[click.Command]:
    module = importlib.import_module(f"{commands.__name__}.{name}")
    return getattr(module, "commands", None) or [module.command]


def _version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        from importlib.metadata import distributions

        console.say(f"moot {next(each for name in ('moot', 'moot-cli') for each in distributions(name=name)).version}")
        ctx.exit()


@accept_data
@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option("--version", is_flag=True, expose_value=False, is_eager=True, callback=_version, help="Show the version.")
def moot() -> None:
    """Run teams of AI agents on an event log. Begin with `moot up`, or `moot ask "a question"`.

    Settings come from flags, then the environment, then .env in the working folder. Commands that need a stack use the
    one on the data folder, or at MOOT_NATS_URL. ask, chat, log, kb, leads, payments and tool start one if none runs,
    which ends with the last command that uses it. Results go to standard output, and remarks to standard error. The
    exit status is 1 after an error, 2 for wrong usage, and 130 after Ctrl-C.
    """
    from moot_bus.command import import_nats

    if click.get_current_context().invoked_subcommand != "up":  # The launcher never connects.
        import_nats()


def main() -> NoReturn:
    console.prepare()
    # Python's last collection would take a tenth of a second to free what the system is about to.
    atexit.register(gc.freeze)
    try:
        load_env_file(Path(".env"))
        status = moot.main(prog_name="moot", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.UsageError as error:
        hint = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        _fail(error.format_message().rstrip(".") + "." + hint, error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except MootError as error:
        _fail(str(error))
    except UnicodeEncodeError:
        if not (garbled := [each for each in sys.argv if each != each.encode(errors="replace").decode()]):
            raise
        _fail(f"the argument {os.fsencode(garbled[0]).decode(errors='backslashreplace')} is not UTF-8: convert it", 2)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error) or type(error).__name__)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int = 1) -> NoReturn:
    console.note(f"error: {console.one_line(message)}")
    sys.exit(status)
