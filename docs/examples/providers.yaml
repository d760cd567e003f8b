# Providers of your own: name this file in MOOT_PROVIDERS. An entry with a preset's name changes that preset.
#
#   api                  chat (the default), messages, bedrock or vertex
#   url                  its address
#   url_setting          the setting that overrides it; by default NAME_BASE_URL
#   key_setting          the setting with its key, which is never written here; by default NAME_API_KEY
#   needs_key, free      by default true, and false
#   like                 a provider to start from, but for its key, and the address of openai or anthropic
#   prices, hosts        its id in genai-prices; the hosts by which OPENAI_BASE_URL and ANTHROPIC_BASE_URL recognise it
#   models               by a regular expression for the model's name, any of the keys below
#
#   max_tokens_field     max_tokens (the default) or max_completion_tokens
#   most_tokens          the highest value of that which it takes
#   effort_field         where an agent's effort goes, such as reasoning.effort; by default it is not sent
#   efforts              its levels; by default [low, medium, high]
#   effort_with_tools    the level to send when a request has tools
#   json_mode            schema (the default), object or prompt. The reply is always validated.
#   reasoning            echo (the default) sends back what came; required sends some with every reply; or never
#   think_opened         the server writes the opening <think> itself. Without this, its first reply is shown until
#                        </think> and then retracted.
#   images, documents    whether it reads them; by default true, and false on chat
#   stream_usage         ask for usage in a stream; by default true
#   always_stream        never ask for a whole reply
#   cache_marks          send cache_control
#   reports_cost         trust usage.cost
#   extra_body           fields to add to every request
office:                      # office:MODEL, with the key in OFFICE_API_KEY
  url: http://10.0.0.5:8000/v1
  needs_key: false
  free: true
  models:
    qwen3: {think_opened: true, images: false}
second-account:
  like: deepseek             # its key is in SECOND_ACCOUNT_API_KEY
