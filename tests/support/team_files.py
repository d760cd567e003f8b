"""Teams that a test writes for itself."""

import textwrap


def write_team(folder, spec, agents=(), tools=None):
    """`agents` is names, or frontmatter by name. Each one's prompt is `You are NAME.`"""
    (folder / "agents").mkdir(parents=True, exist_ok=True)
    (folder / "team.yaml").write_text(textwrap.dedent(spec).lstrip("\n"), encoding="utf-8")
    for name in agents:
        head = textwrap.dedent(agents[name]).strip() if isinstance(agents, dict) else ""
        (folder / "agents" / f"{name}.md").write_text(f"---\n{head}\n---\nYou are {name}.\n", encoding="utf-8")
    if tools:
        (folder / "tools.py").write_text(textwrap.dedent(tools), encoding="utf-8")
    return folder
