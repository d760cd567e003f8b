name: consulting
description: Advises on moving to Hong Kong, from the published rules of its six admission schemes.
public: true
timezone: Asia/Hong_Kong

orchestration:
  type: coordinator
  lead: coordinator
  specialists: [policy_expert, assessment_expert, strategist, objection_handler, case_analyst, memory_manager]

# `moot route set consulting solo` switches to one agent with the same tools, and `stable` switches back.
releases:
  solo:
    orchestration:
      type: single_agent
      lead: solo

limits:
  max_turns: 15          # model rounds of the lead, per turn
  max_budget_usd: 0.50   # all agents together, per turn

compaction:
  threshold_tokens: 20000

state:
  tag: consulting_state
  public: [currentStage, collectedFields, suggestedFields, confidenceLevel, recommendedPrograms]

context: [time, firm, state, profile, assessment, memories, knowledge, activity, device]
actions: [assess_eligibility, remind_of_renewal]
guards: [unverified_figures]
warm_cache: true

# Whatever is left out is never mentioned to a client. MOOT_FIRM_PHONE and the like override these.
# firm:
#   name:
#   wechat:
#   phone:
#   email:
#   hours:
#   booking_url:           # where a client books a meeting
#   product:               # the name of the paid assessment
#   product_description:
#   price:
#   currency: HKD
