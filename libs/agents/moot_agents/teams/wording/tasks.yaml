# The sentences that the modes put into their agents' tasks.
finish_when: "Call no more tools and give your final answer as soon as this holds: {condition}"
as_json: "Give your final reply as one JSON object and nothing else, to this schema: {schema}"
bad_output: "An earlier reply to this task could not be used: {fault}"
empty: The input is empty.

speak: >-
  You are {role}, in a discussion of the request above between {roles}. This is round {round} of at most {most}.
  Say your next contribution, in the language of the request. Speak only for yourself, and do not begin with your name.

sent_back: "Your earlier result was sent back. Here it is, with the feedback. Write the whole of it again, improved."
unmet: "It did not meet this condition: {condition}"
tested: "Your reply will be tested with this condition, which shows the scale. Judge on merit: {condition}"
feedback: What is wrong or missing, and how to put it right.
content: The whole of your work.

plan: Plan at most {most} subtasks. If the request can be answered at once, with no work, plan none.
subtask: "Do only this subtask of the request, and reply with its result: {task}"
unfinished: "[Unfinished: {why}]"
report: Answer the request now, in its language, from these results if there are any.
say_gaps: The work fell short of the request. Say plainly what is missing.

graph_answer: Answer `user_query` in the state below, in its language. Write the answer itself, not JSON.
appended: "What you give for these is added to what the state has, so give only new items: {fields}"
