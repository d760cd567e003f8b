# A leader hires sub-agents from roles. This goes under `orchestration:` in team.yaml, and its numbers are the defaults.
#
# The leader also gets the tools create_agent, send_message, answer_agent, list_agents, get_agent_status,
# wait_for_agents, close_agent, terminate_agent, list_roles and create_role. Every sub-agent gets ask_master,
# ask_other_agent and answer_other_agent.
#
# Roles come from the team's roles/ folder, from your own (`moot role add`; not for a public team), and from create_role,
# which lasts for one conversation. A sub-agent's prompt is the team's rules.md, then its role's.
#
# Mail begins a task, and a reply with no tool call ends it and goes to the leader. An idle sub-agent keeps its history
# and holds no worker. Customers see no mail. `limits` apply to each turn of the leader, and `limits.timeout` to each
# task too. A task's cost is in its `task_end`, and in no turn's `end`.
type: team
lead: leader                                 # agents/leader.md
tools: [read_file, write_file, run_command]  # all that any role may have; none by default
max_agents: 8                                # that have not been closed
max_rounds: 50                               # a sub-agent's model calls in a task; at most 50
max_total_usd: 10                            # for the conversation; sub-agents stop at nine tenths, so the leader can report
question_timeout: 300s                       # also for wait_for_agents; a call may give its own
