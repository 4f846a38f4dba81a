"""Each solver yields its start and then its iterates, and stops when its steps have died away.

No solver decides that an answer is right. The check does.
"""
