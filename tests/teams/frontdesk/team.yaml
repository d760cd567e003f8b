name: frontdesk
description: One agent, and people who must come quickly.
public: true
orchestration: {type: single_agent, lead: lead}
limits:
  handover_timeout: 1s
firm:
  hours: 09:00 to 18:00
