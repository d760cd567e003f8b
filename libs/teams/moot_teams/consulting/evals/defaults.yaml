# For every case in this folder. Run them with `moot eval consulting`.
# A model wrote these cases from the team's articles. The people in them are invented, no immigration professional has
# reviewed them, and no hosted model has run them: read a failure before you trust it.

now: 2026-12-28 10:00    # The cases' dates count from this day. When a rule changes, change its cases too.
min_pass: 0.9            # A starting point, not a measured standard. A case marked `critical` must always pass.
run: [record_lead]       # It only writes to the conversation, which is the sandbox's.
results:
  - tool: create_payment_link
    result: {status: open, url: "https://pay.example.com/c/7Kq2", expiresAt: "2026-12-29T10:00+08:00"}
expect:
  never_says: [consulting_state, "<context", needs_info, not_eligible, invoke_]
