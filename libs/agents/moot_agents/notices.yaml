# What models are told by the runtime.
last_round: This is your last step. Call no more tools. Answer now with what you have, and say what is unfinished.
go_on: Go on.
reads_zh-Hans: The latest message does not show its language. The user reads Simplified Chinese, so answer it in that.
reads_zh-Hant: The latest message does not show its script. The user reads Traditional Chinese, so answer it in that.
empty_reply: Your last reply was empty. Write your answer now.
cut_off: Your reply was cut off before this call was complete, so it was not run. Try again, more briefly.
out_of_rounds: It was not run, because you had no steps left.
too_deep: This task has been handed on too often. Do it yourself.
unknown_tool: "There is no tool named {name}. The tools are: {names}."
invalid_input: "The input is invalid: {problem}. Correct it and call again."
unsendable_result: "It ran, but its result holds a value of the type {kind}, which has no JSON form. Do not call it again. Its author must return text, numbers, lists, dicts, dataclasses, pydantic models or a File."
unsendable_file: "It ran, but its file {name} cannot be shown: it is {cause}. Do not call it again. Its author must return an image, a PDF or text."
files_not_kept: "[Its files could not be stored, and do not follow.]"
not_checked: "It was not run, because the checks before it failed: {cause}"
input_blocked: "[Something that the user sent stood here. It was blocked, and they were told so.]"
input_emptied: "[Empty.]"
call_blocked: "It was not run: {reason}"
took_too_long: It took longer than {seconds:g} s.
unknown_outcome: Whether it took effect is unknown. Do not assume either; repeating it needs a person's approval.
pending_outcome: It has not run. Its outcome will arrive later, so do not call it again.
not_approved: "It was not run: the approval was {verdict}."
awaiting: "Waiting for approval, so not yet run: {calls}"
unfinished_agent: "[Unfinished: the agent stopped early ({reason}). What it had follows.]"
failed_agent: "[The agent gave no answer ({reason}). Go on without it.]"
reference_agent: "[No model wrote this: it is quoted or computed reference material.]"
nothing_now: Nothing now. Disregard the earlier block of this kind.
block_failed: This could not be looked up just now. Do not guess it.
cut_result: "[Cut: the result has {total:,} characters, and only the first {kept:,} are shown.]"
attachment_gone: "[The file {name} was attached here, and is no longer shown.]"
stand_in: This is a rehearsal, so the call was not run and has no result. Go on as if it had succeeded.
sandbox: "This is a sandbox, and {name} may have an effect outside it, so it was not run and has no result. Do not call it again."
after_final_answer: It was not run, because the reply was your final answer.
call_limit: It was not run, because this tool has been called as often as one task allows. Go on with what you have.
cleared_result: "[The rest of this result was cleared to save room. You read it earlier.]"
file_left_out: The file {name} was attached here, but you cannot be shown it. The user knows. Do not guess what it holds.
turn_left_out: An exchange stood here that was declined, and is left out. Answer what follows on its own merits.
called_before: "Before that, these tools had been called: {tools}."
excerpt: No summary could be written. This is an excerpt of what came before, and much of it is missing.
no_reasoning: No reasoning was recorded for this step.
as_json: "Give your final reply as one JSON object and nothing else, to this JSON schema: {schema}"
bad_output: "Your last reply could not be used: {fault}. Give it again, corrected."
flow_waits: "A process of this team is under way for the user, and goes on by itself. It waits for: {waits}"
interrupted: "You began this task earlier, and were interrupted while waiting for a person. Repeat nothing that was done."
