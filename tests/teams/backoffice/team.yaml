name: backoffice
description: One agent that customers may not use.
orchestration: {type: single_agent, lead: lead}
