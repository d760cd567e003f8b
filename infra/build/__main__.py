"""`python -m infra.build` builds the page if it can. With the name of one of its npm scripts, it runs that or fails."""

import sys

from .commands import BuildError
from .packages import WEB, build_client, build_page, install, npm


def build_if_possible() -> None:
    try:
        build_page()
    except (BuildError, OSError) as error:
        print(f"warning: the page was not built: {error}", file=sys.stderr)
        print("Everything but the page works. For the page, put that right and run this again.", file=sys.stderr)


def run_script(name: str) -> None:
    try:
        build_client()
        install(WEB)
        print(npm(WEB, "run", "--silent", name), end="")
    except BuildError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_script(sys.argv[1])
    else:
        build_if_possible()
