"""One module for each `orchestration.type`, with an `async def answer(run) -> Ending` over steps."""
