"""The rules that span processes. Each adds to a draft whatever the state calls for, which may be nothing.

Where one takes a `release`, that is where the route sends any turn that it has to order.
"""
