"""Victims that run as a subprocess.

Lines on stdout that are not replies are passed over; `error`, `busy` or `fatal` makes a reply only as the first
key. If the first such line is followed by silence, the victim's stdin is closed to learn whether a reply is
coming, which can cost one restart. Its stderr is discarded, but for the end, which appears in errors.

It runs in a process group of its own, with no terminal. The group ends when Argot does, even by kill -9. A
descendant that starts its own session is not followed.
"""
