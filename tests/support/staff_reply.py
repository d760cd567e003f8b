def staff_write(chat, text, token=None):
    """Take the conversation over, and write in it."""
    token = token or chat.stack.token
    chat.stack.call("POST", f"{chat.path}/handover/take", token=token)
    chat.stack.call("POST", f"{chat.path}/handover/messages", token=token, json={"content": text})
