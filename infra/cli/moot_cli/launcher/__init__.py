"""The local stack: NATS and every service, as processes that `moot up` starts, watches and stops."""
